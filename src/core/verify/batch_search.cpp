#include "verify/batch_search.hpp"

#include <algorithm>

#include "backend/ed25519_kernels.hpp"
#include "curve/ed25519_ops.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "scalar/halve.hpp"
#include "verify/policy.hpp"
#include "verify/single.hpp"
#include "verify/sums.hpp"

namespace edhs::ed25519 {
namespace {

using Way = BatchPlanner::Choice::Way;

/// How many are verified exactly before the plan is made again. A multiple of every back end's lanes.
constexpr std::size_t kStretch = 32;

/// Lanes halve in the time of so many scalars, however few of them are busy.
constexpr std::size_t kFewestInLanes = 6;

/// A longer run that fails is cut into shorter ones, since it may well hold several culprits.
constexpr std::size_t kLongestNumbered = 256;

/// For at most kStretch claims, what `halving_for(policy)` gives, or pairs that are as good.
void halve_all(std::span<const DecodedClaim> claims, Policy policy, HalfPair<4>* pairs) {
    U256 challenges[kStretch];
    for (std::size_t i = 0; i < claims.size(); ++i) challenges[i] = claims[i].claim->h;
    const auto propose = active_kernels<Kernels>().propose_halves;
    if (propose == nullptr || claims.size() < kFewestInLanes) {
        std::transform(challenges, challenges + claims.size(), pairs, halving_for(policy));
        return;
    }
    const bool odd = !is_cofactored(policy);
    Proposal proposals[kStretch];
    propose({challenges, claims.size()}, odd ? kOrder << 3 : kOrder, proposals);
    for (std::size_t i = 0; i < claims.size(); ++i)
        pairs[i] = halve_by_proposal(challenges[i], proposals[i], odd);
}

}  // namespace

std::size_t verify_exactly(std::span<const DecodedClaim> claims, Policy policy) {
    std::size_t invalid = 0;
    for (std::size_t first = 0; first < claims.size(); first += kStretch) {
        const auto group = claims.subspan(first, std::min(kStretch, claims.size() - first));
        HalfPair<4> pairs[kStretch];
        halve_all(group, policy, pairs);
        ShortSum sums[kStretch];
        Extended differences[kStretch];
        for (std::size_t i = 0; i < group.size(); ++i) {
            sums[i] = halved_equation(group[i].claim->s, pairs[i], *group[i].key, *group[i].r);
            differences[i] = {};
        }
        active_kernels<Kernels>().short_sums({sums, group.size()}, differences);
        for (std::size_t i = 0; i < group.size(); ++i) {
            const bool holds = equation_holds(policy, differences[i]);
            *group[i].verdict = holds ? Verdict::valid : Verdict::mismatch;
            invalid += holds ? 0 : 1;
        }
    }
    return invalid;
}

CulpritSearch::CulpritSearch(std::span<const DecodedClaim> claims, std::size_t keys, Policy policy,
                             BadRate& history, BatchEquation::Kind kind, Summation summation)
    : claims_(claims),
      keys_(keys),
      policy_(policy),
      history_(history),
      kind_(kind),
      summation_(summation),
      planner_(active_kernels<Kernels>().costs, keys),
      credit_(2 * planner_.sum_cost(claims.size())) {
    EDHS_ASSERT(is_cofactored(policy));
}

void CulpritSearch::run(bool whole_first) {
    const std::size_t size = claims_.size();
    if (whole_first && size > 0 && pay_for_sum(size)) {
        settle_run(size, equation().sum(0, size));
    } else if (history_.is_unknown() && size >= kSampleFrom) {
        const Costs& costs = active_kernels<Kernels>().costs;
        settle_exactly(std::max(costs.fewer_lanes, 3U));
    }
    settle_runs(size, size, std::nullopt);
    // A sum never calls a claim invalid: only its own equation does.
    verify_exactly(suspects_, policy_);
}

/// Takes the claims up to `end`, in runs of at most `longest`. `rest` is their sum, where that is known.
void CulpritSearch::settle_runs(std::size_t end, std::size_t longest, std::optional<Extended> rest) {
    while (next_ < end) {
        if (rest && has_small_order(*rest)) return accept(end);
        const std::size_t left = end - next_;
        // Where a sum is known to fail, there is a culprit and likely another. There may be many, until the
        // claims taken so far show otherwise: a run that is too long costs far more than one that is too
        // short.
        const double suspected = std::max(2 / static_cast<double>(left), 1 / static_cast<double>(next_ + 64));
        const double rate = std::max(history_.estimate(), rest ? suspected : 0);
        const auto [way, size, cost] = planner_.choose(std::min(left, longest), rate);
        if (rest && way == Way::one_run && size == left) return settle_run(end, *rest);
        if (way == Way::short_runs && kind_ == BatchEquation::classic &&
            pay(planner_.short_runs_cost(size))) {
            settle_short_runs(size, rest);
            continue;
        }
        if (way != Way::one_run || !pay_for_sum(size)) {
            // Valid claims add nothing to a sum but points of small order.
            if (settle_exactly(next_ + std::min(left, kStretch)) > 0) rest.reset();
            continue;
        }
        const Extended sum = equation().sum(next_, next_ + size);
        if (rest) rest = add(*rest, sum, true);
        settle_run(next_ + size, sum);
    }
}

/// Takes the claims up to `end`, given their sum.
void CulpritSearch::settle_run(std::size_t end, const Extended& sum) {
    const std::size_t size = end - next_;
    if (has_small_order(sum)) return accept(end);
    if (size == 1) return suspect(1);
    if (const std::optional<std::size_t> culprit = lone_culprit(end, sum)) {
        accept(*culprit);
        suspect(1);
        return accept(end);
    }
    settle_runs(end, size / 2, sum);
}

/// Takes a run of `length` claims for each lane. One that fails is taken out of `rest`; if there are more,
/// that is given up.
void CulpritSearch::settle_short_runs(std::size_t length, std::optional<Extended>& rest) {
    std::vector<Extended> sums(active_kernels<Kernels>().costs.lanes);
    equation().short_run_sums(next_, length, sums);
    if (std::ranges::count(sums, false, has_small_order) > 1) rest.reset();
    for (const Extended& sum : sums) {
        if (has_small_order(sum)) {
            accept(next_ + length);
            continue;
        }
        if (rest && !pay_for_sum(length)) rest.reset();
        if (rest) rest = add(*rest, equation().sum(next_, next_ + length), true);
        suspect(length);
    }
}

/// With E_i the difference of claim i, `sum` is Σ z_i·E_i, and the numbered sum is Σ i·z_i·E_i. So the second
/// less j times the first is Σ (i − j)·z_i·E_i: a random combination of all the run's claims but j.
std::optional<std::size_t> CulpritSearch::lone_culprit(std::size_t end, const Extended& sum) {
    const std::size_t size = end - next_;
    if (kind_ != BatchEquation::classic || size > kLongestNumbered ||
        planner_.exact_cost(size) < 1.5 * planner_.sum_cost(size) || !pay_for_sum(size)) {
        return std::nullopt;
    }
    Affine step;
    normalise({&sum, 1}, &step);
    Extended others = equation().numbered_sum(next_, end);
    for (std::size_t j = next_; j < end; ++j, others = add(others, step, true)) {
        if (has_small_order(others)) return j;
    }
    return std::nullopt;
}

std::size_t CulpritSearch::settle_exactly(std::size_t end) {
    const std::size_t invalid = verify_exactly(claims_.subspan(next_, end - next_), policy_);
    history_.note(invalid, end - next_);
    next_ = end;
    return invalid;
}

void CulpritSearch::accept(std::size_t end) {
    credit_ += planner_.exact_cost(end - next_);
    history_.note(0, end - next_);
    for (; next_ < end; ++next_) *claims_[next_].verdict = Verdict::valid;
}

/// Takes `count` claims, of which one at least seems to be bad.
void CulpritSearch::suspect(std::size_t count) {
    history_.note(1, count);
    for (; count > 0; --count) suspects_.push_back(claims_[next_++]);
}

bool CulpritSearch::pay(double cost) {
    if (cost > credit_) return false;
    credit_ -= cost;
    return true;
}

BatchEquation& CulpritSearch::equation() {
    if (!equation_) equation_.emplace(kind_, claims_, keys_, summation_);
    return *equation_;
}

}  // namespace edhs::ed25519
