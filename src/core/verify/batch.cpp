#include "edhs/batch.hpp"

#include <map>

#include "base/domain.hpp"
#include "base/float_scope.hpp"
#include "verify/batch_claims.hpp"
#include "verify/batch_hashing.hpp"
#include "verify/ed25519_state.hpp"
#include "verify/sums.hpp"

namespace edhs {
namespace {

/// The part of a batch that goes one way, with the place of each item in the whole.
template <class Item>
struct Part {
    std::vector<Item> items;
    std::vector<std::size_t> places;

    void add(const Item& item, std::size_t place) {
        items.push_back(item);
        places.push_back(place);
    }

    /// Calls `verify(items, verdicts)`, and puts those in their places.
    void settle(std::span<Verdict> all, const auto& verify) {
        if (items.empty()) return;
        std::vector<Verdict> verdicts(items.size());
        verify(std::span(items), std::span(verdicts));
        for (std::size_t i = 0; i < items.size(); ++i) all[places[i]] = verdicts[i];
    }
};

/// A batch sorted by scheme, with its messages hashed. Other schemes gain nothing from company, and get their
/// verdicts at once.
struct HashedBatch {
    Part<ed25519::Claim> ed25519;
    Part<p256::Item> p256;

    HashedBatch(std::span<const BatchEntry> entries, std::span<Verdict> verdicts) {
        std::vector<ByteView> p256_messages;
        ed25519.places.reserve(entries.size());
        for (std::size_t i = 0; i < entries.size(); ++i) {
            const auto& [key, signature, message, domain] = entries[i];
            if (key.scheme() == Scheme::ed25519) {
                ed25519.places.push_back(i);
            } else if (key.scheme() == Scheme::p256) {
                check_signature_size(Scheme::p256, signature);
                check_domain(Scheme::p256, domain);
                p256.add({&key, nullptr, signature, {}}, i);
                p256_messages.push_back(message);
            } else {
                verdicts[i] = verify(key, signature, message, {domain});
            }
        }
        ed25519.items = ed25519::make_claims(entries, ed25519.places);
        if (!p256.items.empty()) p256::hash_all(p256_messages, p256.items);
    }
};

void verify_items(std::span<p256::Item> items, BatchVerifier::State& state, std::span<Verdict> verdicts) {
    if (state.options.method == BatchMethod::single) {
        for (std::size_t i = 0; i < items.size(); ++i) p256::verify_all({&items[i], 1}, {&verdicts[i], 1});
        return;
    }
    const FloatScope scope;  // For the estimates of cost.
    const KeyGroups keys(items.size(), [&](std::size_t i) -> const PublicKey& { return *items[i].key; });
    std::vector<const p256::KeyTables*> tables(keys.groups.size());
    state.keys.begin(items.size());
    for (std::size_t group = 0; group < tables.size(); ++group) {
        const auto* found =
            state.keys.tables_for(*items[keys.groups[group].first].key, keys.groups[group].size, 0);
        if (found != nullptr) tables[group] = found->for_p256.get();
    }
    for (std::size_t i = 0; i < items.size(); ++i) items[i].tables = tables[keys.group_of[i]];
    p256::verify_all(items, verdicts);
}

}  // namespace

std::vector<Verdict> verify_entries(std::span<const BatchEntry> entries, BatchVerifier::State& state) {
    std::vector<Verdict> all(entries.size());
    HashedBatch batch(entries, all);
    batch.ed25519.settle(all, [&](auto claims, auto verdicts) { verify_claims(claims, state, verdicts); });
    batch.p256.settle(all, [&](auto items, auto verdicts) { verify_items(items, state, verdicts); });
    return all;
}

std::vector<Verdict> verify_batch(std::span<const BatchEntry> entries, const BatchOptions& options) {
    auto state = BatchVerifier::State::once(options);
    return verify_entries(entries, state);
}

std::vector<Verdict> verify_prepared_batch(std::span<const PreparedEntry> entries, Policy policy) {
    std::vector<BatchEntry> plain;
    plain.reserve(entries.size());
    for (const auto& [key, signature, message, domain] : entries) {
        if (key == nullptr) throw Error(ErrorKind::bad_argument, "an entry has no prepared key");
        plain.push_back({key->key(), signature, message, domain});
    }
    std::vector<Verdict> all(entries.size());
    HashedBatch batch(plain, all);
    const auto tables_at = [&](std::size_t place) { return &PreparedKeyAccess::tables(*entries[place].key); };

    std::vector<ed25519::PreparedClaim> claims;
    claims.reserve(batch.ed25519.items.size());
    for (const std::size_t place : batch.ed25519.places) {
        claims.push_back({&batch.ed25519.items[claims.size()], tables_at(place)->comb(), &all[place]});
    }
    verify_prepared(claims, policy);
    for (std::size_t i = 0; i < batch.p256.items.size(); ++i) {
        batch.p256.items[i].tables = tables_at(batch.p256.places[i])->for_p256.get();
    }
    batch.p256.settle(all, p256::verify_all);
    return all;
}

std::vector<Verdict> finish_batch(std::span<Verifier> verifiers, BatchMethod method) {
    std::vector<Verdict> all(verifiers.size());
    std::map<Policy, Part<ed25519::Claim>> by_policy;
    Part<p256::Item> p256_part;
    std::vector<std::unique_ptr<Verifier::State>> kept;  // P-256's items refer to their states.
    for (std::size_t i = 0; i < verifiers.size(); ++i) {
        auto state = VerifierAccess::release(verifiers[i]);
        auto* own = dynamic_cast<ed25519::VerifierState*>(state.get());
        if (own != nullptr && own->method() == Method::automatic) {
            by_policy[own->policy()].add(own->take_claim(), i);
        } else if (auto* other = dynamic_cast<p256::VerifierState*>(state.get())) {
            p256_part.add(other->take_item(), i);
            kept.push_back(std::move(state));
        } else {
            all[i] = state->finish();
        }
    }
    auto state = BatchVerifier::State::once({.method = method});
    for (auto& [policy, part] : by_policy) {
        state.options.policy = policy;
        part.settle(all, [&](auto claims, auto verdicts) { verify_claims(claims, state, verdicts); });
    }
    p256_part.settle(all, [&](auto items, auto verdicts) { verify_items(items, state, verdicts); });
    return all;
}

BatchVerifier::BatchVerifier(const BatchOptions& options, std::size_t memory_limit)
    : state_(new State{options, {memory_limit, true}}) {}
BatchVerifier::BatchVerifier(BatchVerifier&&) noexcept = default;
BatchVerifier& BatchVerifier::operator=(BatchVerifier&&) noexcept = default;
BatchVerifier::~BatchVerifier() = default;

std::vector<Verdict> BatchVerifier::verify(std::span<const BatchEntry> entries) {
    return verify_entries(entries, *state_);
}

}  // namespace edhs
