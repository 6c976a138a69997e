#pragma once

#include "truncate/problem.hpp"
#include "truncate/table.hpp"
#include "verify/claim.hpp"

namespace edhs::ed25519 {

enum class Stepping : std::uint8_t {
    affine,  ///< The faster one.
    x_only,  ///< Montgomery's, on the compiled-in table and one thread.
};

/// Finds the S that has the known bits, from 192 to 255 of them, and makes the claim valid under `policy`.
/// The claim's own `s` is not read.
Solution search(const Claim& claim, const KnownBits& known, Policy policy, SearchTable::State& tables,
                Effort& effort, Stepping stepping = Stepping::affine);

}  // namespace edhs::ed25519
