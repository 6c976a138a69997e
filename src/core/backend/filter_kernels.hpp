// Many look-ups or insertions in the search's Bloom filter, whose layout truncate/filter.hpp describes.
#pragma once

#include "backend/dispatch.hpp"
#include "base/uint.hpp"

namespace edhs {

/// The bits that a key sets in word `i` of its block. With a vector of indices it gives a vector of words.
template <class Words>
EDHS_INLINE Words filter_mask(Word key, Words i) {
    const Words one = Words{} + 1, bits = (Words{} + key * 0x9e3779b97f4a7c15) >> (24 + 10 * i);
    return one << (bits & 31) | one << 32 << (bits >> 5 & 31);
}

/// A key's block is the four words from `words[(key >> shift) * 4]`.
struct FilterKernels {
    /// The index of the first key that the filter may hold, or `count`.
    std::size_t (*find)(const Word* words, unsigned shift, const Word* keys, std::size_t count);
    /// For one thread at a time.
    void (*insert)(Word* words, unsigned shift, const Word* keys, std::size_t count);

    static const FilterKernels EDHS_EACH_BACKEND;
};

}  // namespace edhs
