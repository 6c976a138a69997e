// The coordinates of a point in memory, in the one form that all back ends, and the tables, share.
#pragma once

#include "base/uint.hpp"

namespace edhs {

/// N elements below p = 2^255 − 19, each as five limbs of 51 bits, which every representation takes up
/// quickly. Limb k of element i is word N·k + i, so one load gives the same limb of all of them. Zeros pad it
/// to a multiple of four words.
template <unsigned N>
struct Stored {
    static constexpr unsigned kElements = N;
    static constexpr unsigned kWords = (5 * N + 3) / 4 * 4;

    Word w[kWords];

    [[nodiscard]] EDHS_INLINE constexpr U256 element(unsigned i) const {
        U256 x{};
        EDHS_UNROLL
        for (unsigned k = 0; k < 4; ++k) {
            x.w[k] = w[N * k + i] >> 13 * k | w[N * (k + 1) + i] << (51 - 13 * k);
        }
        return x;
    }

    EDHS_INLINE constexpr void set_element(unsigned i, const U256& x) {
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) w[N * k + i] = x.bits_at(51 * k) % (Word{1} << 51);
    }
};

}  // namespace edhs
