// Verification of many Ed25519 claims, each to the verdict of verify_claim.
#pragma once

#include "edhs/batch.hpp"
#include "verify/batch_equation.hpp"
#include "verify/batch_plan.hpp"
#include "verify/key_cache.hpp"
#include "verify/key_groups.hpp"

namespace edhs {

/// Room for the points of one batch after another, which a long sum visits in no order.
class PointRoom {
public:
    /// What it held is lost.
    ed25519::Affine* reserve(std::size_t count);

private:
    std::shared_ptr<void> memory_;
    std::size_t capacity_ = 0;
};

/// What a stream of batches remembers.
struct BatchVerifier::State {
    BatchOptions options;
    KeyCache keys;
    ed25519::BadRate history{};
    ed25519::Summation summation{};
    PointRoom points{};

    /// For one call alone.
    static State once(const BatchOptions& options) { return {options, {kDefaultMemoryLimit, false}}; }
};

/// `BatchVerifier::verify`.
std::vector<Verdict> verify_entries(std::span<const BatchEntry> entries, BatchVerifier::State& state);

namespace ed25519 {

KeyGroups group_by_key(std::span<const Claim> claims);

/// Begins a batch in `cache`, and gives the comb for each group of `keys` where one is there or pays;
/// elsewhere one with a window of 0. `otherwise` is what a claim costs without.
std::vector<Comb> combs_for(std::span<const Claim> claims, const KeyGroups& keys, KeyCache& cache,
                            double otherwise);

void verify_claims(std::span<const Claim> claims, BatchVerifier::State& state, std::span<Verdict> verdicts);

}  // namespace ed25519
}  // namespace edhs
