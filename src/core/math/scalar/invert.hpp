// Modular inversion of public numbers.
#pragma once

#include "base/uint.hpp"

namespace edhs {

inline constexpr U256 kP25519 = (U256{{1}} << 255) - U256{{19}};

/// 1/x modulo an odd number above x. Gives 0 if there is no inverse, as for x = 0.
U256 invert_vartime(const U256& x, const U256& odd_modulus);

/// 1/x modulo p = 2^255 − 19, for x < p; 0 gives 0.
U256 invert_p25519_vartime(const U256& x);

}  // namespace edhs
