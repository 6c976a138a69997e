// Random linear combinations of verification equations. docs/batches.md has the soundness argument.
#pragma once

#include <span>
#include <vector>

#include "curve/ed25519_points.hpp"
#include "verify/claim.hpp"

namespace edhs::ed25519 {

/// A claim that has been screened, and whose points have been decoded. Records under one key share its point.
struct Record {
    const Claim* claim;
    const Affine* key;
    const Affine* r;
    Verdict* verdict;
};

/// The sum of the terms and base_scalar·B.
using Summation = Extended (*)(std::span<const Term> terms, const U256& base_scalar);

/// Straus's algorithm for fewer than kPippengerFrom terms, and Pippenger's from there on.
Extended fastest_sum(std::span<const Term> terms, const U256& base_scalar);
inline constexpr std::size_t kPippengerFrom = 144;

/// Gives record i a weight z_i that its signer could not foresee, and evaluates Σ z_i·(s_i·B − R_i − h_i·A_i)
/// over runs of records, up to points of small order. The terms of neighbours under one key are merged.
class BatchEquation {
public:
    enum Kind : std::uint8_t {
        /// The z_i are independent 128-bit numbers.
        classic,
        /// For one random U, z_i is the τ_i of τ_i·h_i ≡ U·ρ_i, so the keys have half-size scalars too. Equal
        /// challenges get equal weights, and their errors could cancel: no two records may share h.
        heea,
    };

    BatchEquation(Kind kind, std::span<const Record> records, Summation summation);

    /// Over records [begin, end). The sums of adjacent runs add up to the sum of the whole.
    [[nodiscard]] Extended sum(std::size_t begin, std::size_t end) const;

private:
    struct Weight {
        U256 z;
        U256 on_key;  ///< z·h, or z·h/U; modulo ℓ.
    };

    void draw_classic();
    void draw_heea();

    Kind kind_;
    std::span<const Record> records_;
    Summation summation_;
    std::vector<Weight> weights_;
    U256 u_{};
};

}  // namespace edhs::ed25519
