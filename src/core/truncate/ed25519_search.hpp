#pragma once

#include "truncate/problem.hpp"
#include "truncate/table.hpp"
#include "truncate/untruncate.hpp"
#include "verify/claim.hpp"

namespace edhs::ed25519 {

/// Finds the S that has the known bits, from 192 to 255 of them, and makes the claim valid under `policy`.
/// The claim's own `s` is not read.
std::optional<Solution> search(const Claim& claim, const KnownBits& known, Policy policy,
                               SearchTable::State& tables, Effort& effort, Strategy strategy);

}  // namespace edhs::ed25519
