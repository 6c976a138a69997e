// The curve P-256, y² = x³ − 3x + b, and the plain data that its kernels take.
#pragma once

#include "curve/walk_types.hpp"
#include "field/p256.hpp"

namespace edhs::p256 {

inline constexpr U256 kB{{0x3bce3c3e27d2604b, 0x651d06b0cc53b0f6, 0xb3ebbd55769886bc, 0x5ac635d8aa3a93e7}};
inline constexpr AffinePoint kGenerator{
    {{0xf4a13945d898c296, 0x77037d812deb33a0, 0xf8bce6e563a440f2, 0x6b17d1f2e12c4247}},
    {{0xcbb6406837bf51f5, 0x2bce33576b315ece, 0x8ee7eb4a7c0f9e16, 0x4fe342e2fe1a7f9b}}};

/// A point of the curve, never the one at infinity.
struct Affine {
    Element x, y;
};

/// (X/Z², Y/Z³) in each lane.
template <class Value>
struct JacobianOf {
    Value x, y, z;
};

/// The point at infinity has Z = 0.
using Jacobian = JacobianOf<Element>;

EDHS_INLINE Jacobian jacobian(const Affine& p) { return {p.x, p.y, kOne}; }

EDHS_INLINE Jacobian negative(const Jacobian& p) { return {p.x, Element{} - p.y, p.z}; }

/// Block i, for the point Q, has the sums 2^(64i)·(2^56 ± 2^48 ± ... ± 2^8 ± 1)·Q. Bit j of an entry's index
/// is set where 2^(8j) has a plus.
struct alignas(64) Comb {
    static constexpr unsigned kBlocks = 4, kTeeth = 8, kSpacing = 8;
    Affine blocks[kBlocks][1U << (kTeeth - 1)];
};

/// That the x of u1·G + u2·Q is r modulo n. All three are below n.
struct Equation {
    U256 u1, u2, r;
    const Comb* comb;  ///< Q's, or null.
    Affine key;        ///< Q, if there is no comb.
};

}  // namespace edhs::p256
