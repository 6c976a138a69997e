#include "base/host.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <exception>
#include <vector>

#include "system/platform.hpp"

namespace edhs {

void run_on_threads(unsigned count, const std::function<void(unsigned)>& work) {
    if (count <= 1) return work(0);
    std::vector<Thread> helpers(count - 1);
    try {
        for (unsigned number = 1; number < count; ++number) {
            helpers[number - 1] = Thread([&work, number] { work(number); });
        }
    } catch (const std::exception&) {
        // Those that did start share the work.
    }
    work(0);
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
