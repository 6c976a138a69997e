#include <map>
#include <numeric>

#include "scalar/p256_scalar.hpp"
#include "truncate/ed25519_batch.hpp"
#include "truncate/fold.hpp"
#include "truncate/p256_search.hpp"
#include "verify/batch_claims.hpp"
#include "verify/batch_hashing.hpp"

namespace edhs {
namespace {

/// Turns a prepared form that lacks no bits into a plain signature, unless it is out of range.
bool restore_p256(std::span<std::uint8_t, 64> signature) {
    const U256 s = U256::load(&signature[32]);
    if (!p256::may_be_prepared(p256::load_big_endian(signature.data()), {s, 256})) return false;
    p256::store_big_endian(s, &signature[32]);
    return true;
}

/// Each signature starts in its place in the result, as the wire form padded, and is completed there.
class BatchRecovery {
public:
    BatchRecovery(std::span<const BatchEntry> entries, const UntruncateOptions& options,
                  BatchVerifier::State& state)
        : entries_(entries), options_(options), state_(state), recoveries_(entries.size()) {}

    std::vector<Recovery> run() && {
        std::map<unsigned, std::vector<std::size_t>> by_known_bits;
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            const auto& [key, signature, message, domain] = entries_[i];
            unsigned known = 256 - dropped_bits(key.scheme(), signature, options_);
            check_domain(key.scheme(), domain);
            Recovery& recovery = recoveries_[i];
            std::ranges::copy(signature, recovery.signature.begin());
            if (key.scheme() == Scheme::p256 && known == 256 && restore_p256(recovery.signature)) {
                by_known_bits[known].push_back(i);
                continue;
            }
            if (key.scheme() != Scheme::ed25519 || known < ed25519::kShallowFrom) {
                alone_.push_back(i);
                continue;
            }
            if (options_.fold && known < 256) {
                recovery.verdict = ed25519::unfold(recovery.signature, known);
                if (recovery.verdict != Verdict::valid) continue;
                recovery.verdict = Verdict::mismatch;
            }
            by_known_bits[known].push_back(i);
        }
        for (const auto& [known, places] : by_known_bits)
            known == 256 ? verify_whole(places) : search_together(places, known);
        search_alone();
        for (Recovery& recovery : recoveries_) {
            if (recovery.verdict != Verdict::valid) recovery.signature = {};
        }
        return std::move(recoveries_);
    }

private:
    [[nodiscard]] std::vector<BatchEntry> padded(std::span<const std::size_t> places) const {
        std::vector<BatchEntry> entries;
        entries.reserve(places.size());
        for (const std::size_t i : places)
            entries.emplace_back(entries_[i]).signature = recoveries_[i].signature;
        return entries;
    }

    void verify_whole(std::span<const std::size_t> places) {
        const std::vector<Verdict> verdicts = verify_entries(padded(places), state_);
        for (std::size_t i = 0; i < places.size(); ++i) recoveries_[places[i]].verdict = verdicts[i];
    }

    void search_together(std::span<const std::size_t> places, unsigned known) {
        std::vector<std::size_t> all(places.size());
        std::iota(all.begin(), all.end(), 0);
        const auto solutions =
            search_shallow(ed25519::make_claims(padded(places), all), known, options_.policy, state_.keys);
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (!solutions[i]) {
                alone_.push_back(places[i]);
                continue;
            }
            recoveries_[places[i]].verdict = solutions[i]->verdict;
            solutions[i]->s.store(&recoveries_[places[i]].signature[32]);
        }
    }

    void search_alone() {
        UntruncateOptions own = options_;
        std::optional<SearchTable> shared;
        if (own.table == nullptr && alone_.size() > 1) own.table = &shared.emplace();
        for (const std::size_t i : alone_) {
            own.domain = entries_[i].domain;
            recoveries_[i] = untruncate(entries_[i].key, entries_[i].signature, entries_[i].message, own);
        }
    }

    std::span<const BatchEntry> entries_;
    const UntruncateOptions& options_;
    BatchVerifier::State& state_;
    std::vector<Recovery> recoveries_;
    std::vector<std::size_t> alone_;
};

}  // namespace

std::vector<Recovery> BatchVerifier::untruncate(std::span<const BatchEntry> entries,
                                                const UntruncateOptions& options) {
    if (options.policy != state_->options.policy) {
        throw Error(ErrorKind::bad_argument, "the options name another policy than the batch verifier has");
    }
    return BatchRecovery(entries, options, *state_).run();
}

std::vector<Recovery> untruncate_batch(std::span<const BatchEntry> entries,
                                       const UntruncateOptions& options) {
    auto state = BatchVerifier::State::once({options.policy});
    return BatchRecovery(entries, options, state).run();
}

}  // namespace edhs
