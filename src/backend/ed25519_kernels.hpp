// Ed25519's point arithmetic, as each instruction set provides it. It knows nothing of signatures or
// policies. All of it is variable-time, for public data.
#pragma once

#include <span>

#include "backend/dispatch.hpp"
#include "curve/ed25519_points.hpp"

namespace edhs::ed25519 {

struct Kernels {
    Backend backend;
    /// How many of `short_sums` are evaluated at once.
    unsigned lanes;

    /// See curve/decode.hpp. The outputs have one element for each encoding.
    void (*decode)(std::span<const U256> encodings, Affine* points, bool* on_curve);

    /// Sums of multiples. `straus` allocates nothing for up to four terms in all, and `comb` never does.
    Extended (*straus)(std::span<const Term> terms, std::span<const TableTerm> table_terms);
    Extended (*pippenger)(std::span<const Term> terms);
    Extended (*comb)(std::span<const CombTerm> terms);

    /// Independent sums, with one result for each.
    void (*short_sums)(std::span<const ShortSum> sums, Extended* results);

    static const Kernels EDHS_EACH_BACKEND;
};

}  // namespace edhs::ed25519
