#pragma once

#include "base/uint.hpp"

namespace edhs {

/// A scalar h written as a fraction: tau·h ≡ rho, or −rho if `negative`, with tau > 0.
/// Both are usually half as long as the modulus, but chosen h can make either one full size.
template <std::size_t N>
struct HalfPair {
    UInt<N> rho;
    UInt<N> tau;
    bool negative;

    friend bool operator==(const HalfPair&, const HalfPair&) = default;
};

/// The sizes of t in a reduced basis of the pairs (r, t) with t·h ≡ r, as far as one who may be wrong can
/// tell.
struct Proposal {
    UInt<3> shorter, longer;
};

}  // namespace edhs
