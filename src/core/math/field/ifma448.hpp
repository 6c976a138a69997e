// Four elements modulo 2^448 − 2^224 − 1 in ten vectors of 45- and 44-bit limbs, for AVX-512's 52×52-bit
// multiply-add. The spare bits let sums be multiplied without a carry.
#pragma once

#include "field/ifma.hpp"
#include "field/radix448.hpp"

namespace edhs::inline EDHS_ISA {

struct Ifmax448 : Radix448<Words4, Words4, 10> {
    /// A factor's two halves are added, and that must fit the multiplier. A column of a half product has at
    /// most five low and five high halves, and counts at most twice. `combine` adds up three, and a bias.
    static constexpr bool can_multiply(unsigned a, unsigned b) {
        const uint128 high = uint128{2 * bound(0, a)} * (2 * bound(0, b)) >> kWidth;
        return 2 * bound(0, a > b ? a : b) >> 52 == 0 && 4 * 2 * 5 * (high + (Word{1} << 52)) >> 64 == 0;
    }

    EDHS_NOINLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        return combine(half_product<false>(a.v, b.v), half_product<false>(a.v + 5, b.v + 5),
                       half_product<false>(sum_of_halves(a).v, sum_of_halves(b).v));
    }

    EDHS_NOINLINE static Limbs square(const Limbs& a) {
        const Half sum = sum_of_halves(a);
        return combine(half_product<true>(a.v, a.v), half_product<true>(a.v + 5, a.v + 5),
                       half_product<true>(sum.v, sum.v));
    }

    /// Takes the lanes of `b` whose bits are in `Set`.
    template <int Set>
    EDHS_INLINE static Words4 blend(Words4 a, Words4 b) {
        return Ifmax4::blend<Set>(a, b);
    }

private:
    using Columns = Limbs;

    /// Karatsuba's sums, as in `reduce`. Here a column of S may be below that of L, by up to twice five low
    /// halves, so a multiple of p is added. What a column carries is below 2^20, so all carry at once.
    EDHS_INLINE static Limbs combine(const Columns& l, const Columns& h, const Columns& s) {
        constexpr Word kBias = 1 << 12;
        static_assert(kBias * (mask(4) - 1) >= Word{2 * 5} << 52);
        Limbs sums;
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) {
            const Words4 common = s.v[k + 5] + kBias * mask(k);
            sums.v[k] = (l.v[k] + h.v[k]) + (common - l.v[k + 5]);
            sums.v[k + 5] = (s.v[k] - l.v[k]) + (h.v[k + 5] + common);
        }
        sums.v[5] -= kBias;
        return carry(sums);
    }

    /// Five limbs by five. A high half begins 7 bits into the next column; and column 5 begins at 2^225 = 2φ,
    /// so from there on they are doubled.
    template <bool IsSquare>
    EDHS_INLINE static Columns half_product(const Words4* a, const Words4* b) {
        Columns columns;
        Words4 from_below{};
        EDHS_UNROLL
        for (unsigned k = 0; k < 10; ++k) {
            Words4 low{}, high{};
            EDHS_UNROLL
            for (unsigned i = 0; i < 5; ++i) {
                if (k - i >= 5 || (IsSquare && 2 * i >= k)) continue;
                add_low(low, a[i], b[k - i]);
                add_high(high, a[i], b[k - i]);
            }
            if constexpr (IsSquare) {
                low += low;
                high += high;
                if (k % 2 == 0) {
                    add_low(low, a[k / 2], a[k / 2]);
                    add_high(high, a[k / 2], a[k / 2]);
                }
            }
            columns.v[k] = (k < 5 ? low : low + low) + from_below;
            from_below = high << (52 - kWidth + (k < 4 ? 0 : 1));
        }
        return columns;
    }
};

}  // namespace edhs::inline EDHS_ISA
