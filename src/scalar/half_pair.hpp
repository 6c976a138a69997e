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

}  // namespace edhs
