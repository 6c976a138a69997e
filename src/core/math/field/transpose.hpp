// Between rows in memory, one for each lane, and vectors that hold one word of every row.
#pragma once

#include "field/element.hpp"
#include "field/stored.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace edhs::inline EDHS_ISA {

/// Lane l of columns[j] becomes rows[l][at + j], for j below 4. V is a word or a vector of words.
template <class V, std::size_t Lanes>
EDHS_INLINE void load_columns(const Word* const (&rows)[Lanes], unsigned at, V* columns) {
    EDHS_UNROLL
    for (unsigned j = 0; j < 4; ++j) {
        Word words[Lanes];
        for (unsigned lane = 0; lane < Lanes; ++lane) words[lane] = rows[lane][at + j];
        std::memcpy(&columns[j], words, sizeof words);
    }
}

/// The reverse.
template <class V, std::size_t Lanes>
EDHS_INLINE void store_columns(const V* columns, Word* const (&rows)[Lanes], unsigned at) {
    EDHS_UNROLL
    for (unsigned j = 0; j < 4; ++j) {
        Word words[Lanes];
        std::memcpy(words, &columns[j], sizeof words);
        for (unsigned lane = 0; lane < Lanes; ++lane) rows[lane][at + j] = words[lane];
    }
}

#ifdef __AVX2__

// Rows l and l + 2 share a vector, two words of each, which leaves only neighbours to exchange.
EDHS_INLINE void load_columns(const Word* const (&rows)[4], unsigned at, Words4* columns) {
    EDHS_UNROLL
    for (unsigned j = 0; j < 4; j += 2) {
        const auto pair = [&](unsigned lane) {
            return reinterpret_cast<const __m128i*>(rows[lane] + at + j);
        };
        const __m256i even = _mm256_loadu2_m128i(pair(2), pair(0)),
                      odd = _mm256_loadu2_m128i(pair(3), pair(1));
        columns[j] = Words4(_mm256_unpacklo_epi64(even, odd));
        columns[j + 1] = Words4(_mm256_unpackhi_epi64(even, odd));
    }
}

EDHS_INLINE void store_columns(const Words4* columns, Word* const (&rows)[4], unsigned at) {
    EDHS_UNROLL
    for (unsigned j = 0; j < 4; j += 2) {
        const auto pair = [&](unsigned lane) { return reinterpret_cast<__m128i*>(rows[lane] + at + j); };
        const auto first = __m256i(columns[j]), second = __m256i(columns[j + 1]);
        _mm256_storeu2_m128i(pair(2), pair(0), _mm256_unpacklo_epi64(first, second));
        _mm256_storeu2_m128i(pair(3), pair(1), _mm256_unpackhi_epi64(first, second));
    }
}

#endif
#ifdef __AVX512F__

/// Transposes the low halves of four vectors as a 4×4 matrix, and their high halves as another.
EDHS_INLINE void transpose_halves(const Words8* in, Words8* out) {
    EDHS_UNROLL
    for (unsigned j = 0; j < 2; ++j) {
        const auto interleaved = [&](unsigned i) {
            return j == 0 ? __builtin_shufflevector(in[i], in[i + 1], 0, 8, 2, 10, 4, 12, 6, 14)
                          : __builtin_shufflevector(in[i], in[i + 1], 1, 9, 3, 11, 5, 13, 7, 15);
        };
        const Words8 top = interleaved(0), bottom = interleaved(2);
        out[j] = __builtin_shufflevector(top, bottom, 0, 1, 8, 9, 4, 5, 12, 13);
        out[j + 2] = __builtin_shufflevector(top, bottom, 2, 3, 10, 11, 6, 7, 14, 15);
    }
}

// Rows l and l + 4 share a vector.
EDHS_INLINE void load_columns(const Word* const (&rows)[8], unsigned at, Words8* columns) {
    const auto half = [&](unsigned lane) {
        return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(rows[lane] + at));
    };
    Words8 pairs[4];
    EDHS_UNROLL
    for (unsigned l = 0; l < 4; ++l) {
        pairs[l] = Words8(_mm512_maskz_inserti64x4(0xff, _mm512_castsi256_si512(half(l)), half(l + 4), 1));
    }
    transpose_halves(pairs, columns);
}

EDHS_INLINE void store_columns(const Words8* columns, Word* const (&rows)[8], unsigned at) {
    Words8 pairs[4];
    transpose_halves(columns, pairs);
    EDHS_UNROLL
    for (unsigned l = 0; l < 4; ++l) {
        const Words4 low = __builtin_shufflevector(pairs[l], pairs[l], 0, 1, 2, 3);
        const Words4 high = __builtin_shufflevector(pairs[l], pairs[l], 4, 5, 6, 7);
        std::memcpy(rows[l] + at, &low, sizeof low);
        std::memcpy(rows[l + 4] + at, &high, sizeof high);
    }
}

#endif

/// The elements of one Stored<N> for each lane.
template <class R, unsigned N>
EDHS_INLINE void load_stored(const Word* const (&rows)[R::kLanes], Fe<R> (&elements)[N]) {
    typename R::Lanes columns[Stored<N>::kWords];
    EDHS_UNROLL
    for (unsigned at = 0; at < Stored<N>::kWords; at += 4) load_columns(rows, at, columns + at);
    EDHS_UNROLL
    for (unsigned i = 0; i < N; ++i) {
        const auto* limb = columns + i;
        elements[i] =
            bounded<R, 1>(R::from_radix51({limb[0], limb[N], limb[2 * N], limb[3 * N], limb[4 * N]}));
    }
}

/// The reverse.
template <class R, unsigned N>
EDHS_NOINLINE void write_stored(const Fe<R> (&elements)[N], Word* const (&rows)[R::kLanes]) {
    typename R::Lanes columns[Stored<N>::kWords];
    columns[Stored<N>::kWords - 1] = typename R::Lanes{};
    static_assert(Stored<N>::kWords <= 5 * N + 1);
    for (unsigned i = 0; i < N; ++i) {
        typename R::Lanes limbs[5];
        R::to_radix51(elements[i].limbs, limbs);
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) columns[N * k + i] = limbs[k];
    }
    for (unsigned at = 0; at < Stored<N>::kWords; at += 4) store_columns(columns + at, rows, at);
}

/// Lane l takes points[l], for l below `count`; the other lanes repeat the first.
template <class R, class Point>
EDHS_INLINE void load_points(const Point* points, std::size_t count, Fe<R> (&elements)[Point::kElements]) {
    const Word* rows[R::kLanes];
    EDHS_UNROLL
    for (unsigned lane = 0; lane < R::kLanes; ++lane) rows[lane] = points[lane < count ? lane : 0].w;
    load_stored(rows, elements);
}

/// Lane l goes to points[l·stride], for l below `count`.
template <class R, class Point>
EDHS_INLINE void store_points(const Fe<R> (&elements)[Point::kElements], Point* points, std::size_t count,
                              std::size_t stride = 1) {
    Point unused;
    Word* rows[R::kLanes];
    EDHS_UNROLL
    for (unsigned lane = 0; lane < R::kLanes; ++lane)
        rows[lane] = lane < count ? points[lane * stride].w : unused.w;
    write_stored(elements, rows);
}

}  // namespace edhs::inline EDHS_ISA
