// Settling decoded claims by their combined equation, and finding the culprits when that fails.
#pragma once

#include <optional>

#include "verify/batch_equation.hpp"
#include "verify/batch_plan.hpp"

namespace edhs::ed25519 {

/// Checks each claim's own equation, several at a time. Returns how many are invalid.
std::size_t verify_exactly(std::span<const DecodedClaim> claims, Policy policy);

/// Takes the claims in order, each once: in a run whose sum shows it to be valid, or exactly.
///
/// Sums are paid for from a credit. It starts at the cost of two sums of the whole batch, and gains what
/// exact verification would have cost for each claim that a sum settles. So no mix of good and bad claims
/// costs more than two sums and one exact pass.
class CulpritSearch {
public:
    /// From this size a batch of which nothing is known begins with a sample, in case most of it is bad.
    static constexpr std::size_t kSampleFrom = 256;

    /// `policy` is cofactored. `history` is read, and told what is found.
    CulpritSearch(std::span<const DecodedClaim> claims, std::size_t keys, Policy policy, BadRate& history,
                  BatchEquation::Kind kind, Summation summation);

    /// With `whole_first`, it begins with the sum of all, whatever that costs.
    void run(bool whole_first);

private:
    void settle_runs(std::size_t end, std::size_t longest, std::optional<Extended> rest);
    void settle_run(std::size_t end, const Extended& sum);
    void settle_short_runs(std::size_t length, std::optional<Extended>& rest);
    std::optional<std::size_t> lone_culprit(std::size_t end, const Extended& sum);
    std::size_t settle_exactly(std::size_t end);
    void accept(std::size_t end);
    void suspect(std::size_t count);
    bool pay(double cost);
    bool pay_for_sum(std::size_t size) { return pay(planner_.sum_cost(size)); }
    BatchEquation& equation();

    std::span<const DecodedClaim> claims_;
    std::size_t keys_;
    Policy policy_;
    BadRate& history_;
    BatchEquation::Kind kind_;
    Summation summation_;
    BatchPlanner planner_;
    std::optional<BatchEquation> equation_;
    std::vector<DecodedClaim> suspects_;
    std::size_t next_ = 0;  // The first claim that has not been taken.
    double credit_;
};

}  // namespace edhs::ed25519
