// Single operations on Ed25519 points, for the few that lie outside the long sums. Portable and
// variable-time.
#pragma once

#include <span>

#include "curve/ed25519_points.hpp"

namespace edhs::ed25519 {

/// p + q, or p − q if `negative`.
Extended add(const Extended& p, const Extended& q, bool negative = false);
Extended add(const Extended& p, const Affine& q, bool negative = false);

bool is_identity(const Extended& p);
/// Whether 8·p is the identity.
bool has_small_order(const Extended& p);

/// The canonical encoding: y, with the low bit of x on top.
U256 encode(const Extended& p);

/// Brings all points to affine form, sharing their inversions.
void normalise(std::span<const Extended> points, Affine* out);

}  // namespace edhs::ed25519
