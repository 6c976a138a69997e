#include "truncate/filter.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <string>

#include "edhs/error.hpp"

namespace edhs {

FilterMemory::FilterMemory(unsigned bytes_log2) : size_(std::size_t{1} << (bytes_log2 - 3)) {
    // Look-ups are scattered, so with small pages nearly each would miss the TLB as well.
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    const std::size_t bytes = size_ * sizeof(Word);
    void* memory = std::aligned_alloc(bytes >= kHugePage ? kHugePage : 64, bytes);
    if (memory == nullptr) {
        throw Error("no memory for a search table of " + std::to_string(bytes >> 20) + " MiB",
                    "use a smaller table, or a lower --max-memory");
    }
    words_.reset(static_cast<Word*>(memory), [](Word* words) { std::free(words); });
#ifdef MADV_HUGEPAGE
    if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

void FilterMemory::insert(std::span<const Word> keys, bool concurrently) {
    const Filter layout = filter();
    if (!concurrently)
        return active_kernels<FilterKernels>().insert(words_.get(), layout.shift(), keys.data(), keys.size());
    for (std::size_t at = 0; at < keys.size(); ++at) {
        layout.look_ahead(keys, at);
        const Word key = keys[at];
        Word* block = words_.get() + layout.block(key);
        EDHS_UNROLL
        for (std::size_t i = 0; i < Filter::kBlockWords; ++i) {
            __atomic_fetch_or(&block[i], filter_mask(key, Word{i}), __ATOMIC_RELAXED);
        }
    }
}

}  // namespace edhs
