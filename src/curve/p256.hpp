// The curve P-256, y² = x³ − 3x + b: the little arithmetic that a search needs around its walks.
#pragma once

#include "curve/walk_types.hpp"
#include "field/batch_inverse.hpp"
#include "field/p256.hpp"
#include "scalar/invert.hpp"

#ifdef __AVX512IFMA__
#include "field/p256_ifma.hpp"
#endif

namespace edhs::p256 {

inline constexpr U256 kB{{0x3bce3c3e27d2604b, 0x651d06b0cc53b0f6, 0xb3ebbd55769886bc, 0x5ac635d8aa3a93e7}};
inline constexpr AffinePoint kGenerator{
    {{0xf4a13945d898c296, 0x77037d812deb33a0, 0xf8bce6e563a440f2, 0x6b17d1f2e12c4247}},
    {{0xcbb6406837bf51f5, 0x2bce33576b315ece, 0x8ee7eb4a7c0f9e16, 0x4fe342e2fe1a7f9b}}};

EDHS_INLINE constexpr AffinePoint negative(const AffinePoint& p) {
    return p.is_infinity() ? p : AffinePoint{p.x, kPrime - p.y};
}

inline namespace EDHS_ISA {

// The fields for the walks. A key is a word of Montgomery's form, so each has keys of its own.

struct NarrowWalkField {
    static constexpr unsigned kLanes = 1;
    using Value = Element;

    EDHS_INLINE static Value keep(const Element& x) { return x; }
    static Value load(const Packed<1>& packed) { return Element::from(packed.lane(0)); }
    static Packed<1> store(const Element& x) {
        Packed<1> packed;
        packed.set_lane(0, x.integer());
        return packed;
    }
    EDHS_INLINE static void keys(const Element& x, Word* out) { *out = x.residue.w[0]; }
    static U256 invert(const U256& x) { return invert_vartime(x, kPrime); }
};

#ifdef __AVX512IFMA__
struct WideWalkField {
    static constexpr unsigned kLanes = 8;
    using Value = Element8<2>;
    using Narrow = NarrowWalkField;

    EDHS_INLINE static Value keep(const Value& x) { return x; }
    static Value load(const Packed<8>& packed) { return from_integers(packed); }
    static Packed<8> store(const auto& x) { return to_integers(x); }
    EDHS_INLINE static void keys(const auto& x, Word* out) {
        const Limb8 words = word_of(canonical(x), 0);
        std::memcpy(out, &words, sizeof words);
    }
};
#else
using WideWalkField = NarrowWalkField;
#endif

/// (X/Z², Y/Z³), or the point at infinity if Z = 0.
struct Jacobian {
    Element x, y, z;

    static Jacobian from(const AffinePoint& p) {
        return p.is_infinity() ? Jacobian{}
                               : Jacobian{Element::from(p.x), Element::from(p.y), Element::from({{1}})};
    }
};

/// The tangent's slope is 3(x² − 1)/2y. No point has y = 0, and Z = 0 stays so.
EDHS_NOINLINE inline Jacobian twice(const Jacobian& p) {
    const Element zz = square(p.z), third = (p.x - zz) * (p.x + zz), rise = third + third + third;
    const Element y2 = p.y + p.y, yy2 = y2 * p.y, scaled_x = (yy2 + yy2) * p.x, half_scaled_y = square(yy2);
    const Element x = square(rise) - scaled_x - scaled_x;
    return {x, rise * (scaled_x - x) - half_scaled_y - half_scaled_y, y2 * p.z};
}

/// For q with Z = 1 or Z = 0. Opposite points need no case of their own: their run is 0, and so is the new Z.
EDHS_NOINLINE inline Jacobian add_affine(const Jacobian& p, const Jacobian& q) {
    if (p.z.is_zero()) return q;
    if (q.z.is_zero()) return p;
    const Element zz = square(p.z), run = q.x * zz - p.x, rise = q.y * zz * p.z - p.y;
    if (run.is_zero() && rise.is_zero()) return twice(p);
    const Element run2 = square(run), run3 = run2 * run, scaled_x = p.x * run2;
    const Element x = square(rise) - run3 - scaled_x - scaled_x;
    return {x, rise * (scaled_x - x) - p.y * run3, p.z * run};
}

inline void normalise(const Jacobian* points, std::size_t count, AffinePoint* out) {
    Element products[kMaxProgression + 2];
    const Element one = Element::from({{1}});
    for_each_inverse<NarrowWalkField>(
        count, products, [&](std::size_t i) { return points[i].z.is_zero() ? one : points[i].z; },
        [&](std::size_t i, const Element& inverse) {
            const Element scale = square(inverse);
            out[i] = {(points[i].x * scale).integer(), (points[i].y * scale * inverse).integer()};
            if (points[i].z.is_zero()) out[i] = {};
        });
}

/// first + i·step, for i below `count`.
inline void progression(const AffinePoint& first, const AffinePoint& step, std::size_t count,
                        AffinePoint* out) {
    EDHS_ASSERT(count >= 1 && count <= kMaxProgression);
    Jacobian points[kMaxProgression];
    points[0] = Jacobian::from(first);
    const Jacobian addend = Jacobian::from(step);
    for (std::size_t i = 1; i < count; ++i) points[i] = add_affine(points[i - 1], addend);
    normalise(points, count, out);
}

/// a·P + b·Q, with one run of doublings. The signed digits of a are the bits of 3a less those of a, shifted
/// down by one; only a third of them are not zero.
inline AffinePoint combine(const U256& a, const AffinePoint& p, const U256& b, const AffinePoint& q) {
    const auto signed_term = [](const U256& scalar, const AffinePoint& point) {
        const UInt<5> once = scalar.words<5>();
        struct {
            UInt<5> once, thrice;
            Jacobian plus, minus;
        } term{once, once + once + once, Jacobian::from(point), Jacobian::from(negative(point))};
        return term;
    };
    const auto first = signed_term(a, p), second = signed_term(b, q);
    Jacobian sum{};
    for (unsigned bit = (a < b ? second : first).thrice.bit_length(); bit-- > 1;) {
        sum = twice(sum);
        for (const auto* term : {&first, &second}) {
            const Word plus = term->thrice.bits_at(bit) & 1, minus = term->once.bits_at(bit) & 1;
            if (plus != minus) sum = add_affine(sum, plus != 0 ? term->plus : term->minus);
        }
    }
    AffinePoint out;
    normalise(&sum, 1, &out);
    return out;
}

/// The point with this x, below p, and an odd or an even y; or the point at infinity if there is none.
/// Since p ≡ 3 mod 4, a square's roots are its power (p + 1)/4 and the negative of that.
inline AffinePoint lift(const U256& x, bool odd) {
    const Element e = Element::from(x), yy = (square(e) - Element::from({{3}})) * e + Element::from(kB);
    const U256 exponent = (kPrime + U256{{1}}) >> 2;
    Element y = yy;
    for (unsigned bit = exponent.bit_length() - 1; bit-- > 0;) {
        y = square(y);
        if ((exponent.bits_at(bit) & 1) != 0) y = y * yy;
    }
    if (square(y) != yy) return {};
    const AffinePoint point{x, y.integer()};
    return ((point.y.w[0] & 1) != 0) == odd ? point : negative(point);
}

}  // namespace EDHS_ISA
}  // namespace edhs::p256
