// Public scalars modulo ℓ, the order of Ed448's base point.
#pragma once

#include "base/uint.hpp"

namespace edhs::ed448 {

using Scalar = UInt<7>;

/// ℓ = 2^446 − 13818066809895115352007386748515426880336692474882178609894547503885.
inline constexpr Scalar kOrder{{0x2378c292ab5844f3, 0x216cc2728dc58f55, 0xc44edb49aed63690,
                                0xffffffff7cca23e9, 0xffffffffffffffff, 0xffffffffffffffff,
                                0x3fffffffffffffff}};

/// x mod ℓ, for any x. Fifteen words hold a hash of 114 bytes.
Scalar scalar_reduce(const UInt<15>& x);

/// a·b mod ℓ, for any a and b.
Scalar scalar_multiply(const Scalar& a, const Scalar& b);

}  // namespace edhs::ed448
