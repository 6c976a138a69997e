// The Ed25519 policies: which encodings each one takes, and which equation. See docs/policies.md.
#pragma once

#include "curve/ed25519_points.hpp"
#include "edhs/types.hpp"

namespace edhs::ed25519 {

/// The first rule of `policy` that the encodings of A and R break, or `valid` if they break none. It does not
/// find out whether they are curve points.
Verdict check_encodings(Policy policy, const U256& key, const U256& r);

/// Whether the equation holds, given s·B − R − h·A, or that times a scalar which is prime to the order of
/// every point that the policy tells from the identity: to ℓ if it is cofactored, and else to 8ℓ.
bool equation_holds(Policy policy, const Extended& difference);

}  // namespace edhs::ed25519
