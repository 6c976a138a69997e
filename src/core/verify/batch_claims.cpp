#include "verify/batch_claims.hpp"

#include <algorithm>
#include <numeric>

#include "backend/ed25519_kernels.hpp"
#include "base/float_scope.hpp"
#include "base/host.hpp"
#include "verify/batch_search.hpp"
#include "verify/policy.hpp"
#include "verify/single.hpp"
#include "verify/sums.hpp"

namespace edhs {

ed25519::Affine* PointRoom::reserve(std::size_t count) {
    if (count > capacity_) {
        capacity_ = 0;
        memory_ = allocate_pages(std::bit_ceil(count) * sizeof(ed25519::Affine));
        if (!memory_) throw std::bad_alloc();
        capacity_ = std::bit_ceil(count);
    }
    return static_cast<ed25519::Affine*>(memory_.get());
}

namespace ed25519 {
namespace {

/// Screens the claims that have no comb and decodes their points, each distinct key once. Claims that fail
/// get their verdicts; those of the others are `mismatch` until they are found valid.
class DecodedBatch {
public:
    DecodedBatch(std::span<const Claim> claims, const KeyGroups& keys, std::span<const Comb> combs,
                 Policy policy, PointRoom& room, std::span<Verdict> verdicts) {
        std::vector<U256> encodings;
        encodings.reserve(claims.size() + keys.groups.size());
        Affine* const points = room.reserve(claims.size() + keys.groups.size());
        const auto point_for = [&](const U256& encoding) {
            encodings.push_back(encoding);
            return &points[encodings.size() - 1];
        };
        std::vector<const Affine*> key_points(keys.groups.size());
        decoded_.reserve(claims.size());
        for (std::size_t i = 0; i < claims.size(); ++i) {
            const std::uint32_t group = keys.group_of[i];
            if (combs[group].window != 0) continue;
            const Verdict verdict = screen(claims[i], policy);
            verdicts[i] = verdict == Verdict::valid ? Verdict::mismatch : verdict;
            if (verdict != Verdict::valid) continue;
            if (key_points[group] == nullptr) key_points[group] = point_for(claims[i].key);
            decoded_.push_back({&claims[i], key_points[group], point_for(claims[i].r), group, &verdicts[i]});
        }

        const auto on_curve = std::make_unique<bool[]>(encodings.size());
        active_kernels<Kernels>().decode(encodings, points, on_curve.get());
        const auto is_point = [&](const Affine* p) { return on_curve[static_cast<std::size_t>(p - points)]; };
        std::erase_if(decoded_, [&](const DecodedClaim& own) {
            if (is_point(own.key) && is_point(own.r)) return false;
            *own.verdict = is_point(own.key) ? Verdict::r_not_on_curve : Verdict::key_not_on_curve;
            return true;
        });
    }

    [[nodiscard]] std::span<const DecodedClaim> claims() const { return decoded_; }

private:
    std::vector<DecodedClaim> decoded_;
};

/// Of the claims that share a challenge, one enters the hEEA equation. If it is valid, its s is the only one
/// that can be valid with its A and R; whatever that does not settle is verified exactly.
void verify_by_heea(std::span<const DecodedClaim> claims, std::size_t keys, BatchVerifier::State& state) {
    std::vector<std::size_t> by_challenge(claims.size()), leader(claims.size());
    std::iota(by_challenge.begin(), by_challenge.end(), 0);
    const auto h = [&](std::size_t i) -> const U256& { return claims[i].claim->h; };
    std::sort(by_challenge.begin(), by_challenge.end(), [&](auto a, auto b) { return h(a) < h(b); });
    for (std::size_t k = 0; k < claims.size(); ++k) {
        const std::size_t i = by_challenge[k];
        leader[i] = k > 0 && h(by_challenge[k - 1]) == h(i) ? leader[by_challenge[k - 1]] : i;
    }

    std::vector<DecodedClaim> leaders, unsettled;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        if (leader[i] == i) leaders.push_back(claims[i]);
    }
    const Policy policy = state.options.policy;
    CulpritSearch(leaders, keys, policy, state.history, BatchEquation::heea, state.summation).run(true);

    for (std::size_t i = 0; i < claims.size(); ++i) {
        if (leader[i] == i) continue;
        const Claim &own = *claims[i].claim, &other = *claims[leader[i]].claim;
        if (*claims[leader[i]].verdict != Verdict::valid || own.key != other.key || own.r != other.r) {
            unsettled.push_back(claims[i]);
        } else if (own.s == other.s) {
            *claims[i].verdict = Verdict::valid;
        }
    }
    verify_exactly(unsettled, policy);
}

/// What each of `size` claims under `keys` keys is expected to cost without a comb.
double cost_without_comb(std::size_t size, std::size_t keys, const BatchVerifier::State& state) {
    const BatchPlanner planner(active_kernels<Kernels>().costs, keys);
    const auto claims = static_cast<double>(size);
    const double equations = is_cofactored(state.options.policy)
                                 ? planner.choose(size, state.history.estimate()).cost_each
                                 : planner.exact_cost(size) / claims;
    return equations + Costs::kDecode * (1 + static_cast<double>(keys) / claims);
}

void verify_part(std::span<const Claim> claims, BatchVerifier::State& state, std::span<Verdict> verdicts) {
    const auto [policy, method] = state.options;
    const KeyGroups keys = group_by_key(claims);
    const std::size_t distinct = keys.groups.size();
    const std::vector<Comb> combs =
        method == BatchMethod::automatic
            ? combs_for(claims, keys, state.keys, cost_without_comb(claims.size(), distinct, state))
            : std::vector<Comb>(distinct);

    std::vector<PreparedClaim> prepared;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        const Comb& comb = combs[keys.group_of[i]];
        if (comb.window != 0) prepared.push_back({&claims[i], comb, &verdicts[i]});
    }
    if (!prepared.empty()) {
        verify_prepared(prepared, policy);
        const auto bad =
            std::ranges::count(prepared, Verdict::mismatch, [](const auto& own) { return *own.verdict; });
        state.history.note(static_cast<std::size_t>(bad), prepared.size());
        if (prepared.size() == claims.size()) return;
    }

    const DecodedBatch batch(claims, keys, combs, policy, state.points, verdicts);
    if (!is_cofactored(policy)) {
        verify_exactly(batch.claims(), policy);
    } else if (method == BatchMethod::heea) {
        verify_by_heea(batch.claims(), distinct, state);
    } else {
        CulpritSearch(batch.claims(), distinct, policy, state.history, BatchEquation::classic,
                      state.summation)
            .run(method == BatchMethod::classic);
    }
}

}  // namespace

KeyGroups group_by_key(std::span<const Claim> claims) {
    return {claims.size(), [&](std::size_t i) -> const U256& { return claims[i].key; }};
}

std::vector<Comb> combs_for(std::span<const Claim> claims, const KeyGroups& keys, KeyCache& cache,
                            double otherwise) {
    std::vector<Comb> combs(keys.groups.size());
    cache.begin(claims.size());
    for (std::size_t group = 0; group < combs.size(); ++group) {
        const auto [first, size] = keys.groups[group];
        if (size == 1 && !cache.remembers()) continue;
        if (group + 16 < combs.size()) cache.expect(claims[keys.groups[group + 16].first].key);
        std::array<std::uint8_t, 32> key;
        claims[first].key.store(key.data());
        if (const auto* tables = cache.tables_for({Scheme::ed25519, key}, size, otherwise))
            combs[group] = tables->comb();
    }
    return combs;
}

void verify_claims(std::span<const Claim> claims, BatchVerifier::State& state, std::span<Verdict> verdicts) {
    EDHS_ASSERT(claims.size() == verdicts.size());
    if (state.options.method == BatchMethod::single) {
        const Plan plan{halving_for(state.options.policy)};
        for (std::size_t i = 0; i < claims.size(); ++i)
            verdicts[i] = verify_claim(claims[i], state.options.policy, plan);
        return;
    }
    const FloatScope scope;  // For the estimates of cost.
    for (std::size_t first = 0; first < claims.size(); first += kLargestBatch) {
        const std::size_t count = std::min(kLargestBatch, claims.size() - first);
        verify_part(claims.subspan(first, count), state, verdicts.subspan(first, count));
    }
}

}  // namespace ed25519
}  // namespace edhs
