#include "edhs/batch.hpp"

#include <map>

#include "verify/batch_claims.hpp"
#include "verify/batch_hashing.hpp"
#include "verify/batch_state.hpp"
#include "verify/ed25519_state.hpp"

namespace edhs {
namespace {

/// The Ed25519 claims of a list that may hold other schemes too, with their places in it.
struct PlacedClaims {
    std::vector<ed25519::Claim> claims;
    std::vector<std::size_t> places;

    void verify_into(std::span<Verdict> all, const BatchOptions& options) const {
        std::vector<Verdict> verdicts(claims.size());
        verify_claims(claims, options, verdicts);
        for (std::size_t i = 0; i < claims.size(); ++i) all[places[i]] = verdicts[i];
    }
};

}  // namespace

std::vector<Verdict> verify_batch(std::span<const BatchEntry> entries, const BatchOptions& options) {
    std::vector<Verdict> verdicts(entries.size());
    PlacedClaims placed;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const auto& [key, signature, message, domain] = entries[i];
        if (key.scheme() == Scheme::ed25519) {
            placed.places.push_back(i);
        } else {
            verdicts[i] = verify(key, signature, message, {domain});
        }
    }
    placed.claims = ed25519::make_claims(entries, placed.places);
    placed.verify_into(verdicts, options);
    return verdicts;
}

std::vector<Verdict> verify_prepared_batch(std::span<const PreparedEntry> entries, Policy policy) {
    std::vector<Verdict> verdicts;
    verdicts.reserve(entries.size());
    for (const auto& [key, signature, message, domain] : entries) {
        verdicts.push_back(key->verify(signature, message, {domain, policy}));
    }
    return verdicts;
}

BatchVerifier::BatchVerifier(const BatchOptions& options, std::size_t) : state_(new State{options}) {}
BatchVerifier::BatchVerifier(BatchVerifier&&) noexcept = default;
BatchVerifier& BatchVerifier::operator=(BatchVerifier&&) noexcept = default;
BatchVerifier::~BatchVerifier() = default;

std::vector<Verdict> BatchVerifier::verify(std::span<const BatchEntry> entries) {
    return verify_batch(entries, state_->options);
}

std::vector<Verdict> finish_batch(std::span<Verifier> verifiers, BatchMethod method) {
    std::vector<Verdict> verdicts(verifiers.size());
    std::map<Policy, PlacedClaims> by_policy;
    for (std::size_t i = 0; i < verifiers.size(); ++i) {
        const auto state = VerifierAccess::release(verifiers[i]);
        if (auto* own = dynamic_cast<ed25519::VerifierState*>(state.get())) {
            PlacedClaims& placed = by_policy[own->policy()];
            placed.claims.push_back(own->take_claim());
            placed.places.push_back(i);
        } else {
            verdicts[i] = state->finish();
        }
    }
    for (const auto& [policy, placed] : by_policy) placed.verify_into(verdicts, {policy, method});
    return verdicts;
}

}  // namespace edhs
