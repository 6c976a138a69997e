// Ed25519's point arithmetic, as each back end provides it. It knows nothing of signatures or policies. All
// of it is variable-time, for public data.
#pragma once

#include <span>

#include "backend/dispatch.hpp"
#include "backend/ed25519_costs.hpp"
#include "scalar/half_pair.hpp"

namespace edhs::ed25519 {

/// An output that is a pointer has one element for each of the input.
struct Kernels {
    Backend backend;
    Costs costs;

    /// See scalar/lane_lagrange.hpp. Null where there are too few lanes for it to pay.
    void (*propose_halves)(std::span<const U256> scalars, const U256& modulus, Proposal* proposals);

    /// See curve/decode.hpp and curve/affine.hpp.
    void (*decode)(std::span<const U256> encodings, Affine* points, bool* on_curve);
    void (*encode)(std::span<const Extended> points, U256* encodings);
    void (*fill_comb)(const Affine& point, unsigned window, Affine* table);

    /// One sum. `straus` allocates nothing for up to four terms in all, and `comb` never does.
    Extended (*straus)(std::span<const Term> terms, std::span<const TableTerm> table_terms);
    Extended (*lane_straus)(std::span<const Term> terms);
    Extended (*pippenger)(std::span<const Term> terms);
    Extended (*comb)(const CombSum& sum);

    /// Independent sums. `add_combs` adds each to what its total holds.
    void (*short_sums)(std::span<const ShortSum> sums, Extended* results);
    void (*run_sums)(std::span<const RunSum> sums, std::size_t pairs, Extended* results);
    void (*add_combs)(std::span<const CombSum> sums, Extended* totals);

    static const Kernels EDHS_EACH_BACKEND;
};

}  // namespace edhs::ed25519
