#include "base/host.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <cstdlib>
#include <vector>

namespace edhs {

void run_on_threads(unsigned count, const std::function<void(unsigned)>& work) {
    if (count <= 1) return work(0);
    struct Helper {
        const std::function<void(unsigned)>* work;
        unsigned number;
        pthread_t thread;
    };
    const auto start = [](void* argument) -> void* {
        const Helper& helper = *static_cast<Helper*>(argument);
        (*helper.work)(helper.number);
        return nullptr;
    };
    // std::thread cannot set a stack's size, and the usual 8 MiB each would soon fill a capped address space.
    pthread_attr_t attributes;
    std::vector<Helper> helpers(count);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::size_t{1} << 20);
    unsigned running = 1;
    for (; running < count; ++running) {
        Helper& helper = helpers[running] = {&work, running, {}};
        if (pthread_create(&helper.thread, &attributes, start, &helper) != 0) break;
    }
    pthread_attr_destroy(&attributes);
    work(0);
    while (--running != 0) pthread_join(helpers[running].thread, nullptr);
}

std::shared_ptr<void> allocate_pages(std::size_t bytes) {
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    if (bytes < kHugePage / 2) {
        return {std::aligned_alloc(64, (bytes + 63) / 64 * 64), [](void* memory) { std::free(memory); }};
    }
    // malloc would keep what each thread frees, so that a limit on the total would not hold.
    const std::size_t size = bytes + kHugePage;
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    const std::shared_ptr<void> mapping(start, [size](void* address) { munmap(address, size); });
    std::size_t room = size;
    std::align(kHugePage, bytes, start, room);
#ifdef MADV_HUGEPAGE
    // Look-ups are scattered, so with small pages nearly each would miss the TLB as well.
    madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return {mapping, start};
}

}  // namespace edhs
