// The points that Ed25519's search walks over.
//
// At most the top 64 bits of S are unknown, so a correction to it is a signed word, in units of 2^192.
#pragma once

#include <span>

#include "curve/ed25519_points.hpp"
#include "curve/walk_types.hpp"

namespace edhs::ed25519 {

using Units = std::int64_t;
inline constexpr unsigned kUnitLog2 = 192;
/// 2^251, which is half of the range of S.
inline constexpr Units kHalfRange = Units{1} << (251 - kUnitLog2);

/// amount·B, and point + amount·B, for |amount| up to 2·kHalfRange.
CombTerm base_multiple_term(Units amount);
Extended shifted(const Extended& point, Units amount);

/// The images on the Montgomery curve of 8·(point + (first + i·step)·B): at most kMaxProgression of them.
void fill_steps(const Extended& point, Units first, Units step, std::span<AffinePoint> out);

}  // namespace edhs::ed25519
