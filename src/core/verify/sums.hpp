// What the library needs to know of batches, beyond the public calls.
#pragma once

#include "edhs/batch.hpp"

namespace edhs {

/// Finishes all `verifiers`, each under its own policy, for messages too large to hold in memory. One that
/// names a `Method` is verified by that.
[[nodiscard]] std::vector<Verdict> finish_batch(std::span<Verifier> verifiers,
                                                BatchMethod method = BatchMethod::automatic);

namespace ed25519 {

/// Whether the equation is multiplied by 8.
bool is_cofactored(Policy policy);

/// More are split: what a longer sum saves in additions, it loses to the caches.
inline constexpr std::size_t kLargestBatch = 8192;

}  // namespace ed25519

}  // namespace edhs
