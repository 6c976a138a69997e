// Four elements modulo 2^448 − 2^224 − 1 in sixteen vectors of 28-bit limbs, for AVX2's 32×32-bit
// multiplication. Ten limbs multiplied as doubles, as in fma.hpp, were no faster on a Zen 5.
#pragma once

#include <immintrin.h>

#include "field/fma.hpp"
#include "field/radix448.hpp"

namespace edhs::inline EDHS_ISA {

struct Avx2x448 : Radix448<Words4, Words4, 16> {
    EDHS_NOINLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        return reduce(half_product<false>(a.v, b.v), half_product<false>(a.v + 8, b.v + 8),
                      half_product<false>(sum_of_halves(a).v, sum_of_halves(b).v));
    }

    EDHS_NOINLINE static Limbs square(const Limbs& a) {
        return reduce(half_product<true>(a.v, nullptr), half_product<true>(a.v + 8, nullptr),
                      half_product<true>(sum_of_halves(a).v, nullptr));
    }

    /// Takes the lanes of `b` whose bits are in `Set`.
    template <int Set>
    EDHS_INLINE static Words4 blend(Words4 a, Words4 b) {
        return Fmax4::blend<Set>(a, b);
    }

private:
    struct Columns {
        Words4 v[15];

        EDHS_INLINE Words4 operator[](unsigned k) const { return k < 15 ? v[k] : Words4{}; }
    };

    /// Eight limbs by eight, a column at a time. The first factor stays in registers and the second in
    /// memory; the empty asm stops compilers from forming all the products first and spilling them.
    template <bool IsSquare>
    EDHS_INLINE static Columns half_product(const Words4* first, const Words4* second) {
        Words4 a[8];
        EDHS_UNROLL
        for (unsigned i = 0; i < 8; ++i) a[i] = first[i];

        Columns columns;
        EDHS_UNROLL
        for (unsigned k = 0; k < 15; ++k) {
            Words4 sum{};
            EDHS_UNROLL
            for (unsigned i = 0; i < 8; ++i) {
                const unsigned j = k - i;
                if (j < 8 && (!IsSquare || i < j)) sum += times(a[i], IsSquare ? a[j] : second[j]);
            }
            if constexpr (IsSquare) sum += sum + (k % 2 == 0 ? times(a[k / 2], a[k / 2]) : Words4{});
            asm volatile("" : "+x"(sum) : : "memory");
            columns.v[k] = sum;
        }
        return columns;
    }

    EDHS_INLINE static Words4 times(Words4 a, Words4 b) {
        return Words4(_mm256_mul_epu32(__m256i(a), __m256i(b)));
    }
};

}  // namespace edhs::inline EDHS_ISA
