// Four elements of P-256's field in nine vectors of 29-bit limbs, for AVX2's 32×32-bit multiplication. See
// p256_lanes.hpp. A product has more operands than there are registers, so inlining one would gain nothing.
// Five limbs multiplied as doubles, as in fma.hpp, were no faster on a Zen 5: their reduction takes longer.
#pragma once

#include <immintrin.h>

#include "field/p256_lanes.hpp"

namespace edhs::p256::inline EDHS_ISA {

struct Radix29x4 {
    using Limb = std::int64_t __attribute__((vector_size(32)));
    using Words = Word __attribute__((vector_size(32)));
    static constexpr unsigned kLanes = 4, kLimbs = 9, kBits = 29;
    static constexpr bool kReduceCarries = true;

    /// Each is a sum of at most nine terms below 2^58.
    struct Columns {
        Limb v[18];
    };

    EDHS_NOINLINE static Columns product(const Limb* a, const Limb* b) {
        Limb held[9];
        EDHS_UNROLL
        for (unsigned i = 0; i < 9; ++i) held[i] = a[i];
        Columns columns;
        EDHS_UNROLL
        for (unsigned k = 0; k < 18; ++k) {
            Limb sum{};
            EDHS_UNROLL
            for (unsigned i = 0; i < 9; ++i) {
                if (i <= k && k - i < 9) accumulate(sum, times(held[i], b[k - i]));
            }
            columns.v[k] = sum;
        }
        return columns;
    }

    EDHS_NOINLINE static Columns square(const Limb* a) {
        Limb doubled[9];
        EDHS_UNROLL
        for (unsigned i = 0; i < 9; ++i) doubled[i] = a[i] + a[i];
        Columns columns;
        EDHS_UNROLL
        for (unsigned k = 0; k < 18; ++k) {
            Limb sum{};
            EDHS_UNROLL
            for (unsigned i = 0; i < 9; ++i) {
                if (2 * i <= k && k - i < 9) accumulate(sum, times(2 * i < k ? doubled[i] : a[i], a[k - i]));
            }
            columns.v[k] = sum;
        }
        return columns;
    }

    /// Column k < 9 gives m_k, its low 29 bits, and m_k·p is added from there. The lowest limb of p is −1,
    /// which clears just those bits; limbs 3, 6, 7 and 8 are 2^9, 2^18, 2^29 − 2^21 and 2^24 − 1. A column
    /// gains less than 2^59, so it stays below 2^62.
    template <bool Signed>
    EDHS_NOINLINE static void reduce(const Columns& columns, Limb* out) {
        Limb m[9], carry{};
        EDHS_UNROLL
        for (unsigned k = 0; k < 18; ++k) {
            Limb sum = columns.v[k];
            if (k >= 8 && k < 17) accumulate(sum, times(m[k - 8], Limb{} + 0xffffff));
            if (k >= 7 && k < 16) accumulate(sum, times(m[k - 7], Limb{} + 0x1fe00000));
            if (k >= 6 && k < 15) accumulate(sum, m[k - 6] << 18);
            if (k >= 3 && k < 12) accumulate(sum, m[k - 3] << 9);
            sum += carry;
            (k < 9 ? m[k] : out[k - 9]) = k < 17 ? sum & 0x1fffffff : sum;
            carry = Signed ? sum >> 29 : Limb(Words(sum) >> 29);  // The first takes three instructions.
        }
    }

    EDHS_INLINE static bool any(Words x) { return _mm256_testz_si256(__m256i(x), __m256i(x)) == 0; }

private:
    EDHS_INLINE static Limb times(Limb a, Limb b) { return Limb(_mm256_mul_epu32(__m256i(a), __m256i(b))); }

    /// The empty statement keeps compilers from forming all the terms first, and spilling them.
    EDHS_INLINE static void accumulate(Limb& sum, Limb term) {
        sum += term;
        asm volatile("" : "+x"(sum) : : "memory");
    }
};

}  // namespace edhs::p256::inline EDHS_ISA
