#include "verify/batch_plan.hpp"

#include <algorithm>

#include "verify/batch_equation.hpp"

namespace edhs::ed25519 {
namespace {

/// About e^−λ, the chance that a run has no culprit if it is expected to have λ. That of one is λ·e^−λ.
double chance_of_none(double lambda) { return 1 / (1 + lambda * (1 + lambda / 2 * (1 + lambda / 3))); }

}  // namespace

void BadRate::note(std::size_t bad, std::size_t seen) {
    constexpr double kMemory = 4096;
    const double kept = kMemory / (kMemory + static_cast<double>(seen));
    bad_ = kept * bad_ + static_cast<double>(bad);
    seen_ = kept * seen_ + static_cast<double>(seen);
}

double BatchPlanner::sum_cost(std::size_t size) const {
    const auto claims = static_cast<double>(size), keys = static_cast<double>(std::min(size, keys_));
    return fastest_sum_cost(costs_, {claims + keys, 127 * claims + 251 * keys, 252}) +
           Costs::kScalars * claims / 2;
}

double BatchPlanner::short_runs_cost(std::size_t length) const {
    return costs_.run_sums(length) + Costs::kScalars * static_cast<double>(length * costs_.lanes) / 2;
}

// A short run that fails is verified exactly.
BatchPlanner::Choice BatchPlanner::choose_in_lanes(std::size_t most, double rate) const {
    Choice best{Choice::exact, 0, exact_cost(most) / static_cast<double>(most)};
    const double exact_each = best.cost_each;
    for (std::size_t length = 3; length <= std::min(RunSum::kLongest, most / costs_.lanes); ++length) {
        const auto claims = static_cast<double>(length);
        const double cost = short_runs_cost(length) / (claims * costs_.lanes) +
                            (1 - chance_of_none(claims * rate)) * exact_each;
        if (cost < best.cost_each) best = {Choice::short_runs, length, cost};
    }
    return best;
}

// A run with no culprit costs a sum; with one, a second sum and the culprit's own equation; with more, at
// worst two sums and the work in lanes on all.
BatchPlanner::Choice BatchPlanner::choose(std::size_t most, double rate) const {
    Choice best = choose_in_lanes(most, rate);
    for (std::size_t size = most; size >= 2; size = std::bit_floor(size - 1)) {
        const auto claims = static_cast<double>(size);
        const double none = chance_of_none(claims * rate), one = claims * rate * none;
        double cost = (2 - none) * sum_cost(size) + one * exact_cost(size) / claims;
        if (rate > 0)
            cost += (1 - none - one) * claims * choose_in_lanes(size, std::max(rate, 2 / claims)).cost_each;
        if (cost < best.cost_each * claims) best = {Choice::one_run, size, cost / claims};
        if (rate == 0 || size <= 16) break;  // Shorter runs cost more for each claim.
    }
    return best;
}

}  // namespace edhs::ed25519
