// From Ed448's encodings to points of the twisted curve; see ed448_points.hpp.
#pragma once

#include "curve/ed448_points.hpp"
#include "field/power.hpp"
#include "field/radix448.hpp"

namespace edhs::inline EDHS_ISA {

/// x^((p − 3)/4) = x^((2^223 − 1)·2^223 + 2^222 − 1). Below, x_n is x^(2^n − 1).
template <class R>
Fe<R> power_p34(const Fe<R>& value) {
    const Chains<R, 1> x{{value}};
    const auto x2 = square_then_multiply(x, 1, x);
    const auto x3 = square_then_multiply(x2, 1, x);
    const auto x6 = square_then_multiply(x3, 3, x3);
    const auto x12 = square_then_multiply(x6, 6, x6);
    const auto x24 = square_then_multiply(x12, 12, x12);
    const auto x30 = square_then_multiply(x24, 6, x6);
    const auto x48 = square_then_multiply(x24, 24, x24);
    const auto x96 = square_then_multiply(x48, 48, x48);
    const auto x192 = square_then_multiply(x96, 96, x96);
    const auto x222 = square_then_multiply(x192, 30, x30);
    const auto x223 = square_then_multiply(x222, 1, x);
    return square_then_multiply(x223, 223, x222).v[0];
}

/// Decodes Count points, one in each lane. x² = u/v for u = y² − 1 and v = d·y² − 1, which is never zero; and
/// if that is a square, then u·(uv)^((p − 3)/4) is a root.
template <class R, unsigned Count>
void decode_ed448(const ed448::Encoding* encodings, ed448::Decoded* points) {
    static_assert(Count <= R::kLanes);
    UInt<7> values[Count];
    for (unsigned i = 0; i < Count; ++i) values[i] = encodings[i].y;
    const Fe<R> y = from_words448<R>(packed448<R::kLanes>(values));
    const Fe<R> one = small448<R, 1>();
    const auto yy = square(y);
    const auto u = yy - one;
    const auto v = yy * small448<R, ed448::kD>() - one;
    const auto x = u * power_p34(u * v);
    const auto xx = square(x);

    // φ(x, y) = (e/g, h/f), which is (ef : gh : eh : fg) in extended coordinates.
    const auto e = (x + x) * y;
    const auto g = yy - xx;
    const auto h = yy + xx;
    const auto f = one + one - h;
    const auto ef = e * f, gh = g * h;
    const Packed448<R::kLanes> parts[] = {to_words448(gh - ef), to_words448(gh + ef),
                                          to_words448(e * h * small448<R, ed448::kTwistedTwoD>()),
                                          to_words448(f * (g + g))};

    const Packed448<R::kLanes> root = to_words448(x), error = to_words448(v * xx - u);
    for (unsigned i = 0; i < Count; ++i) {
        for (unsigned part = 0; part < 4; ++part) points[i].addend.set_lane(part, parts[part], i);
        points[i].negative = (root.rows[0][i] % 2 == 1) != encodings[i].x_is_odd;
        points[i].on_curve = error.lane(i) == Packed448<1>{};
    }
}

}  // namespace edhs::inline EDHS_ISA
