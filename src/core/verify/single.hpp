// Verification of one Ed25519 claim. Nothing here allocates.
#pragma once

#include "curve/ed25519_points.hpp"
#include "scalar/half_pair.hpp"
#include "tables/tables.hpp"
#include "verify/claim.hpp"

namespace edhs::ed25519 {

using Halving = HalfPair<4> (*)(const U256&);

/// The settings that make the one algorithm DSM, QSM, or a variant of either.
struct Plan {
    Halving halve = nullptr;                     ///< Null for DSM.
    unsigned base_window = tables::kBaseWindow;  ///< Narrower windows use only the start of B's table.
    bool high_table = true;  ///< Otherwise QSM works out the multiples of 2^128·B each time.
};

/// The halving that makes QSM exact under `policy`.
Halving halving_for(Policy policy);

/// τ·(s·B − R − h·A) = (τs mod ℓ)·B − τ·R ∓ ρ·A, where τ·h ≡ ±ρ.
ShortSum halved_equation(const U256& s, const HalfPair<4>& h, const Affine& key, const Affine& r);

Verdict verify_claim(const Claim& claim, Policy policy, const Plan& plan);

/// The verdict on a screened claim whose key is a curve point, given s·B − h·A.
Verdict compare_with_r(const Extended& expected_r, const U256& r, Policy policy);
Verdict compare_with_r(const Extended& expected_r, const Affine& r, Policy policy);

}  // namespace edhs::ed25519
