#include "backend/filter_kernels.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace edhs {
namespace {

#ifdef __AVX2__

using Block = Word __attribute__((vector_size(32)));
using BlockInMemory = Word __attribute__((vector_size(32), aligned(8), may_alias));

EDHS_INLINE bool has_key(const Word* block, Word key) {
    const auto mask = __m256i(filter_mask(key, Block{0, 1, 2, 3}));
    return _mm256_testc_si256(__m256i(*reinterpret_cast<const BlockInMemory*>(block)), mask) != 0;
}

EDHS_INLINE void add_key(Word* block, Word key) {
    *reinterpret_cast<BlockInMemory*>(block) |= filter_mask(key, Block{0, 1, 2, 3});
}

#else

EDHS_INLINE bool has_key(const Word* block, Word key) {
    const auto missing = [&](Word i) { return filter_mask(key, i) & ~block[i]; };
    // Half of the block turns away nearly every stranger, so this branch is easy to predict.
    return (missing(0) | missing(1)) == 0 && (missing(2) | missing(3)) == 0;
}

EDHS_INLINE void add_key(Word* block, Word key) {
    EDHS_UNROLL
    for (Word i = 0; i < 4; ++i) block[i] |= filter_mask(key, i);
}

#endif

/// The block of `keys[i]`. A later key's starts on its way to the first-level cache.
template <class W>
EDHS_INLINE W* block_of(W* words, unsigned shift, const Word* keys, std::size_t i, std::size_t count) {
    if (i + 16 < count) __builtin_prefetch(words + (keys[i + 16] >> shift) * 4);
    return words + (keys[i] >> shift) * 4;
}

std::size_t find_key(const Word* words, unsigned shift, const Word* keys, std::size_t count) {
    std::size_t i = 0;
    while (i < count && !has_key(block_of(words, shift, keys, i, count), keys[i])) ++i;
    return i;
}

void insert_keys(Word* words, unsigned shift, const Word* keys, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) add_key(block_of(words, shift, keys, i, count), keys[i]);
}

}  // namespace

constinit const FilterKernels FilterKernels::EDHS_ISA = {find_key, insert_keys};

}  // namespace edhs
