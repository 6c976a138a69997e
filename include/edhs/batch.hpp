// Verification of many signatures at once, with a verdict for each. See docs/batches.md.
#pragma once

#include "edhs/verify.hpp"

namespace edhs {

enum class BatchMethod : std::uint8_t {
    automatic,  ///< The classic equation where it pays, and exact verification elsewhere.
    classic,    ///< Always try the classic equation, with independent 128-bit randomisers.
    heea,       ///< The half-size equation, whose soundness bound is heuristic.
    single,     ///< One `verify` after another.
};

struct BatchOptions {
    /// Under a cofactorless policy no equation can combine signatures, so every method verifies them exactly.
    Policy policy = Policy::standard;
    BatchMethod method = BatchMethod::automatic;
};

struct BatchEntry {
    PublicKey key;
    ByteView signature;
    ByteView message;
    Domain domain{};
};

/// The verdict of `verify` for each entry, on the calling thread. Schemes may be mixed.
/// Throws `Error` where `verify` would.
[[nodiscard]] std::vector<Verdict> verify_batch(std::span<const BatchEntry> entries,
                                                const BatchOptions& options = {});

/// Finishes all `verifiers`, each under its own policy, for messages too large to hold in memory.
[[nodiscard]] std::vector<Verdict> finish_batch(std::span<Verifier> verifiers,
                                                BatchMethod method = BatchMethod::automatic);

}  // namespace edhs
