// Five limbs of 51 bits, for any 64-bit CPU.
#pragma once

#include "field/element.hpp"
#include "field/radix.hpp"

namespace edhs::inline EDHS_ISA {

struct Portable51 : Radix<Word, 5> {
    static constexpr unsigned kProductMagnitude = 1;

    /// 19·b_j must fit a word. So must each carry, with the one out of the top limb multiplied by 19; limb 0
    /// has the largest column, and a carry into a column adds less than 2^64 to it.
    static constexpr bool can_multiply(unsigned a, unsigned b) {
        constexpr uint128 kWordEnd = uint128{1} << 64;
        return uint128{38} * bound(0, b) < kWordEnd && a * b <= 1024 &&
               (column_bound(0, a, b) + kWordEnd) >> 51 < kWordEnd &&
               19 * ((column_bound(4, a, b) + kWordEnd) >> 51) + mask(0) < kWordEnd;
    }

    EDHS_INLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        uint128 columns[5] = {};
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) {
            EDHS_UNROLL
            for (unsigned i = 0; i < 5; ++i) {
                const unsigned j = (k + 5 - i) % 5;
                columns[k] += uint128{a.v[i]} * (b.v[j] * weight(i, j));
            }
        }
        return reduce(columns);
    }

    EDHS_INLINE static Limbs square(const Limbs& a) {
        uint128 columns[5] = {};
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            EDHS_UNROLL
            for (unsigned j = i; j < 5; ++j) {
                columns[(i + j) % 5] += uint128{a.v[i] * (i == j ? 1 : 2)} * (a.v[j] * weight(i, j));
            }
        }
        return reduce(columns);
    }

private:
    /// Leaves limb 1 below 2^51 + 2^13 and the others below 2^51.
    EDHS_INLINE static Limbs reduce(const uint128 (&columns)[5]) {
        Limbs r;
        Word excess = 0;
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            const uint128 sum = columns[i] + excess;
            r.v[i] = static_cast<Word>(sum) & mask(i);
            excess = static_cast<Word>(sum >> 51);
        }
        r.v[0] += 19 * excess;
        r.v[1] += r.v[0] >> 51;
        r.v[0] &= mask(0);
        return r;
    }
};

}  // namespace edhs::inline EDHS_ISA
