// Public scalars modulo ℓ, the order of Ed25519's base point.
#pragma once

#include "base/uint.hpp"

namespace edhs::ed25519 {

/// ℓ = 2^252 + 27742317777372353535851937790883648493.
inline constexpr U256 kOrder{{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 0x1000000000000000}};

/// x mod ℓ, for any x.
U256 scalar_reduce(const UInt<8>& x);
U256 scalar_reduce(const UInt<7>& x);

/// a·b mod ℓ, for any a and b.
U256 scalar_multiply(const U256& a, const U256& b);

/// a + b and −a mod ℓ, for a and b below ℓ.
U256 scalar_add(const U256& a, const U256& b);
U256 scalar_negate(const U256& a);

}  // namespace edhs::ed25519
