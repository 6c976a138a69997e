#include "truncate/filter.hpp"

#include <string>

#include "base/host.hpp"
#include "edhs/error.hpp"

namespace edhs {

std::shared_ptr<void> table_memory(std::uint64_t bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    std::shared_ptr<void> memory = size == bytes ? allocate_pages(size) : nullptr;
    if (!memory) {
        throw Error(ErrorKind::limit,
                    "no memory for a search table of " + std::to_string(bytes >> 20) + " MiB",
                    "use a smaller table")
            .with(Remedy::lower_memory);
    }
    return memory;
}

FilterMemory::FilterMemory(unsigned bytes_log2)
    : words_(std::static_pointer_cast<Word>(table_memory(std::uint64_t{1} << bytes_log2))),
      size_(std::size_t{1} << (bytes_log2 - 3)) {}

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
