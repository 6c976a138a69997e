#include "verify/batch_plan.hpp"

#include <algorithm>

#include "verify/batch_equation.hpp"

namespace edhs::ed25519 {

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

// A run holds about λ = size·rate culprits, so none with probability e^−λ and one with λ·e^−λ. With none it
// costs a sum; with one, a second sum and the culprit's own equation; with more, at worst two sums and the
// equations of all.
BatchPlanner::Choice BatchPlanner::choose(std::size_t most, double rate) const {
    Choice best{0, exact_cost(most) / static_cast<double>(most)};
    for (std::size_t size = most; size >= 2; size = std::bit_floor(size - 1)) {
        const auto claims = static_cast<double>(size);
        const double lambda = claims * rate;
        const double none = 1 / (1 + lambda * (1 + lambda / 2 * (1 + lambda / 3)));
        const double exact = exact_cost(size);
        const double cost =
            (2 - none) * sum_cost(size) + lambda * none * exact / claims + (1 - none - lambda * none) * exact;
        if (cost < best.cost_each * claims) best = {size, cost / claims};
        if (rate == 0 || size <= 16) break;  // Shorter runs cost more for each claim.
    }
    return best;
}

}  // namespace edhs::ed25519
