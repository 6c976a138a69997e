// Other ways to invert modulo p = 2^255 − 19, to compare with scalar/invert.hpp. Each takes x < p, and gives
// 0 for 0. All but the last take variable time, as the product may, which makes them faster than their
// published forms.
#pragma once

#include "base/uint.hpp"

namespace edhs::bench {

/// EEA_approx_q, of the halving paper's Appendix A.
U256 invert_eea(const U256& x);

/// Pornin's optimised binary GCD.
U256 invert_bingcd(const U256& x);

/// Bernstein and Yang's division steps.
U256 invert_safegcd(const U256& x);

/// x^(p − 2), on the active back end's fastest field for one element.
U256 invert_fermat(const U256& x);

}  // namespace edhs::bench
