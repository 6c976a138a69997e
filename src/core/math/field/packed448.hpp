// Elements modulo p = 2^448 − 2^224 − 1 in the one form that all instruction sets, and the tables, share.
#pragma once

#include "base/uint.hpp"

namespace edhs {

inline constexpr UInt<7> kP448 = UInt<7>{} - (UInt<7>{{1}} << 224) - UInt<7>{{1}};

/// One value below 2^448 in each lane. Row i holds bits 56i to 56i + 55 of every lane, so it loads as one
/// vector.
template <unsigned Lanes>
struct Packed448 {
    Word rows[8][Lanes];

    [[nodiscard]] EDHS_INLINE constexpr Packed448<1> lane(unsigned i) const {
        Packed448<1> value{};
        value.set_lane(0, *this, i);
        return value;
    }

    template <unsigned Others>
    EDHS_INLINE constexpr void set_lane(unsigned i, const Packed448<Others>& source,
                                        unsigned source_lane = 0) {
        for (unsigned row = 0; row < 8; ++row) rows[row][i] = source.rows[row][source_lane];
    }

    EDHS_INLINE friend constexpr bool operator==(const Packed448& a, const Packed448& b) {
        Word difference = 0;
        for (unsigned i = 0; i < 8 * Lanes; ++i) difference |= a.rows[i % 8][i / 8] ^ b.rows[i % 8][i / 8];
        return difference == 0;
    }
};

/// `values` in the lanes, repeated until they are full.
template <unsigned Lanes, std::size_t Count>
EDHS_INLINE constexpr Packed448<Lanes> packed448(const UInt<7> (&values)[Count]) {
    Packed448<Lanes> packed{};
    for (unsigned row = 0; row < 8; ++row) {
        for (unsigned i = 0; i < Lanes; ++i)
            packed.rows[row][i] = values[i % Count].bits_at(56 * row) << 8 >> 8;
    }
    return packed;
}

}  // namespace edhs
