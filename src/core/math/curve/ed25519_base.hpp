// Multiples of the base point B, as terms over the compiled-in tables.
#pragma once

#include "curve/ed25519_points.hpp"
#include "tables/tables.hpp"

namespace edhs::ed25519 {

/// scalar·B.
EDHS_INLINE TableTerm base_term(const U256& scalar, unsigned window = tables::kBaseWindow) {
    return {reinterpret_cast<const Affine*>(tables::ed25519_odd()), window, scalar};
}

struct BaseTerms {
    TableTerm halves[2];
};

/// scalar·B as low·B + high·(2^128·B), for sums that have only 128 doublings.
EDHS_INLINE BaseTerms split_base_terms(const U256& scalar, unsigned window = tables::kBaseWindow) {
    BaseTerms terms{
        {base_term(scalar.words<2>().words<4>(), window), base_term(scalar.words<4, 2>(), window)}};
    terms.halves[1].odd_multiples += tables::kBaseOddMultiples;
    return terms;
}

/// scalar·B without doublings.
EDHS_INLINE CombTerm base_comb_term(const U256& scalar) {
    return {{reinterpret_cast<const Affine*>(tables::ed25519_comb()), tables::kCombWindow}, scalar};
}

}  // namespace edhs::ed25519
