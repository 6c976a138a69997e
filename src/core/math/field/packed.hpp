// Elements modulo p = 2^255 − 19 in the one form that all instruction sets, and the tables, share.
#pragma once

#include "base/uint.hpp"
#include "scalar/invert.hpp"  // kP25519

namespace edhs {

/// One value below 2^255 in each lane. A row holds the same word of every lane, so it loads as one vector.
/// It must not ask for a vector's alignment: GCC 12 does not always give that to a value which baseline code
/// has a kernel return.
template <unsigned Lanes>
struct Packed {
    Word rows[4][Lanes];

    [[nodiscard]] EDHS_INLINE constexpr U256 lane(unsigned i) const {
        return {{rows[0][i], rows[1][i], rows[2][i], rows[3][i]}};
    }
    EDHS_INLINE constexpr void set_lane(unsigned i, const U256& value) {
        EDHS_UNROLL
        for (unsigned row = 0; row < 4; ++row) rows[row][i] = value.w[row];
    }
};

}  // namespace edhs
