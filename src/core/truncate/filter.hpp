// A set of keys that may answer "yes" wrongly, and never "no": a Bloom filter in blocks of 256 bits.
//
// The top bits of a key choose a block, and the key sets one bit in each of the block's eight 32-bit halves
// of words. So a look-up reads one cache line, and the order of insertion leaves no
// trace. With 16, 32 and 64 bits for each key, it errs about once in 800, 30,000 and 800,000 look-ups. Table
// files and tables/ store this layout.
#pragma once

#include <memory>
#include <span>

#include "backend/filter_kernels.hpp"

namespace edhs {

class Filter {
public:
    static constexpr std::size_t kBlockWords = 4;

    /// A view of `words`, whose number is a power of two and at least 8.
    explicit Filter(std::span<const Word> words)
        : words_(words), shift_(64 - static_cast<unsigned>(std::countr_zero(words.size() / kBlockWords))) {}

    [[nodiscard]] std::span<const Word> words() const { return words_; }
    [[nodiscard]] unsigned shift() const { return shift_; }

    /// Where the key's block starts.
    [[nodiscard]] std::size_t block(Word key) const {
        return static_cast<std::size_t>(key >> shift_) * kBlockWords;
    }

    /// Starts to bring a later key's block into the first-level cache, for a loop that is at `keys[i]`.
    EDHS_INLINE void look_ahead(std::span<const Word> keys, std::size_t i) const {
        if (i + 16 < keys.size()) __builtin_prefetch(&words_[block(keys[i + 16])]);
    }

    /// The index of the first key from `keys[from]` on that it may hold, or their number.
    [[nodiscard]] std::size_t find(std::span<const Word> keys, std::size_t from = 0) const {
        return from + active_kernels<FilterKernels>().find(words_.data(), shift_, keys.data() + from,
                                                           keys.size() - from);
    }

private:
    std::span<const Word> words_;
    unsigned shift_;
};

/// Memory that is not cleared. Throws `Error` if the system refuses it.
std::shared_ptr<void> table_memory(std::uint64_t bytes);

/// A filter that is being filled. Copies share the memory.
class FilterMemory {
public:
    /// 2^bytes_log2 bytes, yet to be cleared or read into. Throws `Error` if the system refuses them.
    explicit FilterMemory(unsigned bytes_log2);

    void clear() { std::memset(words_.get(), 0, size_ * sizeof(Word)); }

    /// Several threads may insert at once if all of them say so.
    void insert(std::span<const Word> keys, bool concurrently);

    [[nodiscard]] Filter filter() const { return Filter(words()); }
    [[nodiscard]] std::span<Word> words() const { return {words_.get(), size_}; }
    [[nodiscard]] std::shared_ptr<const void> owner() const { return words_; }

private:
    std::shared_ptr<Word> words_;
    std::size_t size_;
};

}  // namespace edhs
