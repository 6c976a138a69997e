// Ed25519 points in the forms that pass between instruction sets. All coordinates are below p.
#pragma once

#include "curve/terms.hpp"
#include "field/packed.hpp"

namespace edhs::ed25519 {

/// An affine point, ready to be added: its lanes are y − x, y + x, 2dxy and −2dxy. Exchanging the lanes of
/// each pair negates it. The tables are arrays of these.
struct Affine : Packed<4> {};

/// Extended coordinates: the lanes are X, Y, T and Z, with x = X/Z, y = Y/Z and xy = T/Z.
struct Extended : Packed<4> {};

using Term = edhs::Term<Affine, 4>;
using TableTerm = edhs::TableTerm<Affine, 4>;

/// base_scalar·B plus two terms: the left side of one verification equation. The base scalar is below ℓ.
struct ShortSum {
    U256 base_scalar;
    Term terms[2];
};

/// scalar·P for a scalar below 2^253, from a table whose row i is 1, 2, ..., 2^(window − 1) times
/// 2^(window·i)·P.
struct CombTerm {
    const Affine* table;
    unsigned window;
    U256 scalar;
    bool negative = false;
};

EDHS_INLINE constexpr unsigned comb_rows(unsigned window) { return 253 / window + 1; }
EDHS_INLINE constexpr unsigned comb_entries(unsigned window) { return comb_rows(window) << (window - 1); }

}  // namespace edhs::ed25519
