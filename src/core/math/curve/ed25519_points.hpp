// Ed25519 points in the forms that pass between back ends, and the sums that kernels are asked for.
#pragma once

#include "curve/terms.hpp"
#include "field/stored.hpp"

namespace edhs::ed25519 {

/// An affine point, ready to be added: y − x, y + x and 2dxy. The tables are arrays of these.
struct alignas(64) Affine : Stored<3> {};

/// Any point, ready to be added: Y − X, Y + X, 2dT and 2Z.
struct Addend : Stored<4> {};

/// Extended coordinates: X, Y, T and Z, with x = X/Z, y = Y/Z and xy = T/Z.
struct Extended : Stored<4> {
    enum Coordinate : std::uint8_t { kX, kY, kT, kZ };
};

inline constexpr Extended kIdentity{{{0, 1, 0, 1}}};
inline constexpr Affine kAffineIdentity{{{1, 1, 0}}};
inline constexpr Addend kAddendIdentity{{{1, 1, 0, 2}}};

using Term = edhs::Term<Affine, 4>;
using TableTerm = edhs::TableTerm<Affine, 4>;

/// base_scalar·B plus two terms: the left side of one verification equation. The base scalar is below ℓ.
struct ShortSum {
    U256 base_scalar;
    Term terms[2];
};

/// base_scalar·B plus pairs of terms: the left side of the equation of a short run. Of sums that are
/// evaluated together, the second terms of corresponding pairs have the same scalar.
struct RunSum {
    static constexpr std::size_t kLongest = 16;  ///< In pairs.

    U256 base_scalar;
    const Term* terms;
};

/// Multiples of a point P, with a row for each window of a scalar: row i is 1, 2, ..., 2^(window − 1) times
/// 2^(window·i)·P. The last window's digit has no sign, so where it has all of its bits, one more row goes on
/// from the last, up to 2^window times.
struct Comb {
    static constexpr unsigned kNarrowest = 4, kWidest = 15;
    /// A scalar below ℓ has a 253rd bit only if the hundred bits under it are zero.
    static constexpr unsigned kBits = 252;

    const Affine* table;
    unsigned window;

    EDHS_INLINE static constexpr unsigned digits(unsigned window) { return (kBits + window - 1) / window; }
    EDHS_INLINE static constexpr unsigned rows(unsigned window) { return kBits / window + 1; }
    EDHS_INLINE static constexpr unsigned entries(unsigned window) { return rows(window) << (window - 1); }
};

/// ±scalar·P, for a scalar below ℓ.
struct CombTerm {
    Comb comb;
    U256 scalar;
    bool negative = false;
};

/// Two terms, of which a scalar of zero costs nothing and needs no table; less a point, unless that is null.
struct CombSum {
    CombTerm terms[2];
    const Affine* less = nullptr;
};

}  // namespace edhs::ed25519
