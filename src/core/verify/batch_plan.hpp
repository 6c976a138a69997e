// Choosing between the batch equation and exact verification, by what each is expected to cost.
#pragma once

#include <algorithm>

#include "backend/ed25519_costs.hpp"

namespace edhs::ed25519 {

/// The share of recent signatures that were bad, of those whose equation had to be checked.
class BadRate {
public:
    void note(std::size_t bad, std::size_t seen);

    /// It starts as if a few good ones had been seen, so that one bad one does not say too much; several do.
    [[nodiscard]] double estimate() const { return bad_ / (seen_ + 64 / std::max(bad_, 1.0)); }
    [[nodiscard]] bool is_unknown() const { return seen_ == 0; }

private:
    double bad_ = 0, seen_ = 0;
};

/// For the claims of a batch that has `keys` distinct keys.
class BatchPlanner {
public:
    BatchPlanner(const Costs& costs, std::size_t keys) : costs_(costs), keys_(keys) {}

    [[nodiscard]] double exact_cost(std::size_t size) const { return costs_.exact(size); }
    [[nodiscard]] double sum_cost(std::size_t size) const;

    /// Of a run of `length` claims in each lane.
    [[nodiscard]] double short_runs_cost(std::size_t length) const;

    struct Choice {
        enum Way : std::uint8_t { exact, one_run, short_runs } way;
        std::size_t length;  ///< Of the run, or of each.
        double cost_each;
    };

    /// The best for the next `most` claims, if each is bad with probability `rate`.
    [[nodiscard]] Choice choose(std::size_t most, double rate) const;

private:
    [[nodiscard]] Choice choose_in_lanes(std::size_t most, double rate) const;

    const Costs& costs_;
    std::size_t keys_;
};

}  // namespace edhs::ed25519
