#include "base/host.hpp"

#include <new>

namespace edhs {

void run_on_threads(unsigned, const std::function<void(unsigned)>& work) { work(0); }

std::shared_ptr<void> allocate_pages(std::size_t bytes) {
    static constexpr std::align_val_t kCacheLine{64};
    return {operator new(bytes, kCacheLine, std::nothrow),
            [](void* memory) { operator delete(memory, kCacheLine); }};
}

}  // namespace edhs
