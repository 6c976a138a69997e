// Verification of many Ed25519 claims, each to the verdict of verify_claim.
#pragma once

#include "edhs/batch.hpp"
#include "verify/batch_equation.hpp"

namespace edhs::ed25519 {

/// The sizes at which `automatic` changes its ways; chosen with `edhs bench`.
inline constexpr std::size_t kEquationFrom = 2;     ///< Fewer records are verified exactly.
inline constexpr std::size_t kSampleFrom = 512;     ///< From here a sample comes first, in case most are bad.
inline constexpr std::size_t kLargestBatch = 4096;  ///< More are split, to stay in the second-level cache.

void verify_claims(std::span<const Claim> claims, const BatchOptions& options, std::span<Verdict> verdicts,
                   Summation summation = fastest_sum);

}  // namespace edhs::ed25519
