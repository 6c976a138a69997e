// Writes a scalar as a fraction of two numbers of half its length, which halves a verification's doublings.
#pragma once

#include "scalar/half_pair.hpp"

namespace edhs::ed25519 {

/// tau·h ≡ ±rho modulo ℓ, for h < ℓ. Both are below 2^127, and tau > 0.
HalfPair<4> halve_vartime(const U256& h);

/// tau·h ≡ ±rho modulo 8ℓ, for h < ℓ, with tau odd and below ℓ. Such a tau is invertible on the whole curve,
/// so an equation multiplied by it holds exactly when the original does. Both have about 128 bits, but chosen
/// h can make them as long as ℓ.
HalfPair<4> halve_odd_vartime(const U256& h);

/// A pair as good as either of those gives, from a proposal for the modulus ℓ, or for 8ℓ if `odd`. It is
/// right whatever was proposed.
HalfPair<4> halve_by_proposal(const U256& h, const Proposal& proposal, bool odd);

}  // namespace edhs::ed25519

namespace edhs::ed448 {

/// tau·h ≡ ±rho modulo ℓ, for h < ℓ. Both are below 2^224, and tau > 0.
HalfPair<7> halve_vartime(const UInt<7>& h);

}  // namespace edhs::ed448
