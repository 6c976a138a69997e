// Ed448 is x² + y² = 1 + d·x²·y², with 4ℓ points. Sums are not taken on it, but on the twisted curve
// −x² + y² = 1 + (d − 1)·x²·y², through the isogeny
//
//     φ(x, y) = (2xy / (y² − x²), (y² + x²) / (2 − y² − x²)).
//
// Neither denominator can vanish, as neither d nor 1 − d is a square. φ respects addition, and its kernel is
// the four points of small order. So [4]P = 0, which is what RFC 8032 asks of its equation, exactly when φ(P)
// = 0. The twisted curve has Ed25519's faster formulas, and though they are not complete on it, they have no
// exception among points of odd order (Hisil, Wong, Carter and Dawson, Theorem 1), which every φ(P) is.
#pragma once

#include "field/packed448.hpp"

namespace edhs::ed448 {

inline constexpr int kD = -39081;
inline constexpr int kTwistedTwoD = 2 * (kD - 1);

/// A point of the twisted curve that is ready to be added: Y − X, Y + X, 2(d − 1)·T and 2Z.
using Addend = Packed448<4>;

/// The two parts of an encoding, which is canonical: y < p, and x is not both zero and odd.
struct Encoding {
    UInt<7> y;
    bool x_is_odd;
};

/// φ of an encoded point is `addend`, or its negative.
struct Decoded {
    Addend addend;
    bool negative;
    bool on_curve;
};

}  // namespace edhs::ed448
