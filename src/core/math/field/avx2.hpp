// Four elements in ten vectors of 26- and 25-bit limbs, for AVX2's 32×32-bit multiplication.
#pragma once

#include <immintrin.h>

#include "field/lanes.hpp"
#include "field/radix.hpp"

namespace edhs::inline EDHS_ISA {

struct Avx2x4 : Radix<Words4, 10> {
    static constexpr unsigned kProductMagnitude = 1;

    /// 19·b_j must fit 32 bits, as must 2·a_i, or 4·a_i for the short limbs of a square. Limb 0 has the
    /// largest column, which must fit 64 bits along with a carry of less than 2^44.
    static constexpr bool can_multiply(unsigned a, unsigned b) {
        constexpr Word kHalfEnd = Word{1} << 32;
        return 2 * bound(0, a) < kHalfEnd && 19 * bound(0, b) < kHalfEnd && 4 * bound(1, a) < kHalfEnd &&
               (column_bound(0, a, b) + (Word{1} << 44)) >> 64 == 0;
    }

    /// This and `square` read only the low 32 bits of each limb.
    EDHS_INLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        Words4 b19[10];
        EDHS_UNROLL
        for (unsigned j = 1; j < 10; ++j) b19[j] = times(b.v[j], Words4{} + 19);
        leave_in_memory(b19);

        Words4 columns[10] = {};
        EDHS_UNROLL
        for (unsigned i = 0; i < 10; ++i) {
            const Words4 once = a.v[i], twice = once + once;
            EDHS_UNROLL
            for (unsigned j = 0; j < 10; ++j) {
                accumulate(columns[(i + j) % 10], weight(i, j) % 2 == 0 ? twice : once,
                           i + j < 10 ? b.v[j] : b19[j]);
            }
        }
        return reduce(columns);
    }

    EDHS_INLINE static Limbs square(const Limbs& a) {
        // a_i·a_j counts 2·weight times if i < j: that is 1, 2 or 4 times, or 19 times one of those.
        Words4 a19[10];
        EDHS_UNROLL
        for (unsigned j = 5; j < 10; ++j) a19[j] = times(a.v[j], Words4{} + 19);
        leave_in_memory(a19);

        Words4 columns[10] = {};
        EDHS_UNROLL
        for (unsigned i = 0; i < 10; ++i) {
            const Words4 once = a.v[i], twice = once + once, four_times = twice + twice;
            EDHS_UNROLL
            for (unsigned j = i; j < 10; ++j) {
                const unsigned count = (i == j ? 1 : 2) * weight(i, j) / (i + j < 10 ? 1 : 19);
                accumulate(columns[(i + j) % 10],
                           count == 1   ? once
                           : count == 2 ? twice
                                        : four_times,
                           i + j < 10 ? a.v[j] : a19[j]);
            }
        }
        return reduce(columns);
    }

    /// Takes the lanes of `b` whose bits are in `Set`.
    template <int Set>
    EDHS_INLINE static Words4 blend(Words4 a, Words4 b) {
        constexpr int kHalves = 3 * ((Set & 1) | (Set & 2) << 1 | (Set & 4) << 2 | (Set & 8) << 3);
        return Words4(_mm256_blend_epi32(__m256i(a), __m256i(b), kHalves));
    }

private:
    EDHS_INLINE static Words4 times(Words4 a, Words4 b) {
        return Words4(_mm256_mul_epu32(__m256i(a), __m256i(b)));
    }

    // There are 16 registers for 10 columns and 19 operands. Left alone, compilers form all the products
    // first and spill them; the two empty asm statements keep the columns in registers and the operands out
    // of them.
    EDHS_INLINE static void accumulate(Words4& column, Words4 a, const Words4& b) {
        column += times(a, b);
        asm volatile("" : "+x"(column) : : "memory");
    }
    EDHS_INLINE static void leave_in_memory(Words4 (&operands)[10]) {
        asm volatile("" : : "r"(operands) : "memory");
    }

    /// Two interleaved chains of carries. They end in limbs 5 and 1, which gain less than 2^14 and 2^18.
    EDHS_INLINE static Limbs reduce(Words4 (&columns)[10]) {
        constexpr unsigned kOrder[] = {0, 4, 1, 5, 2, 6, 3, 7, 4, 8, 9, 0};
        EDHS_UNROLL
        for (const unsigned i : kOrder) {
            const Words4 excess = columns[i] >> width(i);
            columns[i] &= mask(i);
            columns[(i + 1) % 10] += i == 9 ? times_19(excess) : excess;
        }
        Limbs r;
        EDHS_UNROLL
        for (unsigned i = 0; i < 10; ++i) r.v[i] = columns[i];
        return r;
    }
};

}  // namespace edhs::inline EDHS_ISA
