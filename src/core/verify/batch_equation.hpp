// Random linear combinations of verification equations. docs/batches.md has the soundness argument.
#pragma once

#include <span>
#include <vector>

#include "backend/ed25519_costs.hpp"
#include "verify/claim.hpp"

namespace edhs::ed25519 {

/// A claim that has been screened, and whose points have been decoded.
struct DecodedClaim {
    const Claim* claim;
    const Affine* key;
    const Affine* r;
    std::uint32_t key_number;  ///< Claims with the same number have the same key.
    Verdict* verdict;
};

/// The sum of the terms and base_scalar·B, by whichever of the back end's algorithms costs least; and what
/// that is.
Extended fastest_sum(std::span<const Term> terms, const U256& base_scalar);
double fastest_sum_cost(const Costs& costs, const Costs::Sum& sum);

/// The back end's `run_sums`.
void run_sums(std::span<const RunSum> sums, std::size_t pairs, Extended* results);

/// What evaluates the equation's sums. Benchmarks and tests have their own.
struct Summation {
    decltype(&fastest_sum) one = fastest_sum;
    decltype(&run_sums) short_runs = run_sums;
};

/// Gives claim i a weight z_i that its signer could not foresee, and evaluates Σ z_i·(s_i·B − R_i − h_i·A_i)
/// over runs of claims, up to points of small order. The terms of one key are merged.
class BatchEquation {
public:
    enum Kind : std::uint8_t {
        /// The z_i are independent, and uniform from −2^127 to 2^127 − 1.
        classic,
        /// For one random U, z_i is the τ_i of τ_i·h_i ≡ U·ρ_i, so the keys have half-size scalars too. Equal
        /// challenges get equal weights, and their errors could cancel: no two claims may share h.
        heea,
    };

    /// The claims' key numbers are below `keys`.
    BatchEquation(Kind kind, std::span<const DecodedClaim> claims, std::size_t keys, Summation summation);

    [[nodiscard]] Kind kind() const { return kind_; }

    /// Over claims [begin, end). The sums of adjacent runs add up to the sum of the whole.
    [[nodiscard]] Extended sum(std::size_t begin, std::size_t end) { return weighted_sum(begin, end, false); }

    /// The same with the weights (i − begin)·z_i.
    [[nodiscard]] Extended numbered_sum(std::size_t begin, std::size_t end) {
        return weighted_sum(begin, end, true);
    }

    /// Over runs of `length` claims from `begin` on, one in each lane. Every run has the same weights, the
    /// first `length`, so these sums are no part of the others. For the classic equation.
    void short_run_sums(std::size_t begin, std::size_t length, std::span<Extended> sums) const;

private:
    struct Weight {
        UInt<2> size;
        bool negative;
    };

    void draw_classic();
    void draw_heea();
    Extended weighted_sum(std::size_t begin, std::size_t end, bool numbered);

    Kind kind_;
    std::span<const DecodedClaim> claims_;
    Summation summation_;
    std::vector<Weight> weights_;
    std::vector<std::uint32_t> term_of_key_;
    U256 u_{};
    std::vector<U256> rhos_;  // z·h/U modulo ℓ, for hEEA.
};

}  // namespace edhs::ed25519
