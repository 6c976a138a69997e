// Four elements in five vectors of 51-bit limbs, for AVX2 with FMA.
//
// Limbs are integers, and are added and carried as such. Only a product of two limbs is formed in doubles, as
// in Emmart, Zheng and Weems (ARITH 2018). For integers a, b ≥ 0 with ab ≤ 2^103 − 2^51:
//
//   high = fma(a, b, 2^103)
//     The doubles from 2^103 to 2^104 are the multiples of 2^51. So high = 2^103 + q·2^51 for a whole q, and
//     r = ab − q·2^51 is less than 2^51 in size, whichever way it was rounded.
//   low = fma(a, b, (2^103 + 3·2^51) − high)
//     The difference is (3 − q)·2^51, which is a double. The sum is 3·2^51 + r, a whole number between 2^52
//     and 2^53, so that is a double too. Neither is rounded.
//
// Within a binade, consecutive doubles have consecutive bit patterns. Read as integers, `high` and `low` are
// therefore q and r plus constants. They are summed that way, modulo 2^64, and the constants are taken off
// once for each limb. No value is subnormal or overflows. As in ifma.hpp, a product is returned uncarried.
//
// So results do not depend on the floating-point state. But `high` is inexact, which would set a flag of the
// caller's, or trap: kernels run in a `FloatScope`.
#pragma once

#include "field/lanes.hpp"
#include "field/radix.hpp"
#include "field/reals.hpp"

namespace edhs::inline EDHS_ISA {

struct Fmax4 : Radix<Words4, 5> {
    /// See `InnerLoop`.
    static constexpr bool kFitsRegisters = true;

    static constexpr bool can_multiply(unsigned a, unsigned b) {
        return bound(0, a) >> 52 == 0 && bound(0, b) >> 52 == 0 &&
               uint128{bound(0, a)} * bound(0, b) <= (uint128{1} << 103) - (Word{1} << 51);
    }

    /// Limb 0 of a product has the most terms: the r of column 0, and 19 times the four r and five q of
    /// column
    /// 5. An r may be negative, so this multiple of p is added.
    static constexpr Word kBias = 1 + 19 * 4 + 1;
    static constexpr unsigned kProductMagnitude = [] {
        const auto q = static_cast<Word>(uint128{bound(0, 1)} * bound(0, 1) >> 51) + 1;
        return static_cast<unsigned>(((2 * kBias << 51) + 19 * 5 * q) / bound(0, 1) + 1);
    }();

    /// The limbs as doubles. For x below 2^52, the double 2^52 + x has x for its low bits.
    EDHS_INLINE static Limbs to_factor(const Limbs& a) {
        Limbs factor;
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i)
            factor.v[i] = Words4(Reals4(a.v[i] | std::bit_cast<Word>(0x1p52)) - 0x1p52);
        return factor;
    }

    // Columns go from the top down, since the high ones have the most still to do.
    EDHS_INLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        Words4 columns[10];
        clear(columns);
        EDHS_UNROLL
        for (unsigned n = 0; n < 9; ++n) {
            EDHS_UNROLL
            for (unsigned i = 0; i < 5; ++i) {
                if (const unsigned k = 8 - n; k - i < 5) add_product(columns + k, a.v[i], b.v[k - i]);
            }
        }
        return fold(columns);
    }

    /// Twice a limb would be too large a factor, so the columns are doubled.
    EDHS_INLINE static Limbs square(const Limbs& a) {
        Words4 columns[10];
        clear(columns);
        EDHS_UNROLL
        for (unsigned n = 0; n < 9; ++n) {
            EDHS_UNROLL
            for (unsigned i = 0; i < 4; ++i) {
                if (const unsigned k = 8 - n; 2 * i < k && k - i < 5)
                    add_product(columns + k, a.v[i], a.v[k - i]);
            }
        }
        EDHS_UNROLL
        for (unsigned n = 0; n < 5; ++n) {
            Words4* const pair = columns + 2 * (4 - n);
            pair[0] += pair[0];
            pair[1] += pair[1];
            add_product(pair, a.v[4 - n], a.v[4 - n]);
        }
        return fold(columns);
    }

    /// As Radix::carry, with one multiplication for the top limb's excess, which has at most 13 bits.
    EDHS_INLINE static Limbs carry(const Limbs& a) {
        Limbs c = Radix::carry(a);
        c.v[0] = (a.v[0] & mask(0)) + Words4(_mm256_mul_epu32(__m256i(a.v[4] >> 51), _mm256_set1_epi64x(19)));
        return c;
    }

    /// Takes the lanes of `b` whose bits are in `Set`.
    template <int Set>
    EDHS_INLINE static Words4 blend(Words4 a, Words4 b) {
        constexpr int kHalves = 3 * ((Set & 1) | (Set & 2) << 1 | (Set & 4) << 2 | (Set & 8) << 3);
        return Words4(_mm256_blend_epi32(__m256i(a), __m256i(b), kHalves));
    }

private:
    static constexpr double kHigh = 0x1p103, kLow = 0x3p51;

    /// For `= {}`, GCC may leave a `rep stos` behind, which takes as long as the product.
    EDHS_INLINE static void clear(Words4 (&columns)[10]) {
        EDHS_UNROLL
        for (Words4& column : columns) column = Words4{};
    }

    /// Adds r to one column and q to the next, each with its constant. Left alone, compilers would form all
    /// the halves first, and spill them.
    EDHS_INLINE static void add_product(Words4* columns, Words4 first, Words4 second) {
        const auto a = Reals4(first), b = Reals4(second);
        Reals4 high = fma(a, b, Reals4{} + kHigh);
        settle(high);
        columns[0] += Words4(fma(a, b, (kHigh + kLow) - high));
        columns[1] += Words4(high);
        settle(columns[0]);
        settle(columns[1]);
    }

    /// What limb k of a product lacks: its share of the bias, less the constants of its halves.
    static constexpr Words4 offset(unsigned k) {
        const Word lows = k + 1 + 19 * (4 - k), highs = k + 19 * (5 - k);
        return Words4{} + (kBias * (mask(k) - (k == 0 ? 18 : 0)) - lows * std::bit_cast<Word>(kLow) -
                           highs * std::bit_cast<Word>(kHigh));
    }

    /// Column k + 5 counts 19 times in limb k.
    EDHS_INLINE static Limbs fold(const Words4 (&columns)[10]) {
        static constexpr Words4 kOffsets[] = {offset(0), offset(1), offset(2), offset(3), offset(4)};
        const Words4* const offsets = in_memory(kOffsets);
        Limbs r;
        EDHS_UNROLL
        for (unsigned n = 0; n < 5; ++n) {
            const unsigned k = 4 - n;
            Words4 twice = columns[k + 5] + columns[k + 5], sum = columns[k + 5] + offsets[k];
            settle(twice);
            settle(sum);
            settle(sum += twice);
            settle(sum += columns[k + 5] << 4);
            r.v[k] = columns[k] + sum;
        }
        return r;
    }
};

}  // namespace edhs::inline EDHS_ISA
