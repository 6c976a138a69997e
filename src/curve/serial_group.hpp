// Ed25519's group law with one field element for each coordinate, so one point in each lane of R.
//
// The formulas are those of Hisil, Wong, Carter and Dawson (2008) for a = −1. They are complete: any two
// curve points may be added, whatever their order. Both end in four values E, F, G, H with (X : Y : T : Z) =
// (EF : GH : EH : FG). A doubling does not read T, so points keep E and H in its place.
#pragma once

#include <type_traits>

#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_points.hpp"
#include "field/element.hpp"

namespace edhs::inline EDHS_ISA {

template <class R>
struct SerialGroup {
    using Affine = ed25519::Affine;
    /// The loosest bound up to 5 at which R multiplies without a carry. E, F, G and H are brought within it.
    using Factor = Fe<R, R::kLargestMagnitude == 1 ? 1
                         : R::can_multiply(5, 5)   ? 5
                         : R::can_multiply(3, 3)   ? 3
                                                   : 1>;

    struct Point {
        Product<R> x, y, z;
        Factor e, h;
    };

    using TwoZ = decltype(Product<R>{} + Product<R>{});

    /// A point that is ready to be added: Y − X, Y + X, 2dT and 2Z.
    struct Cached {
        Fe<R> difference, sum, t2d, z2;
    };

    EDHS_INLINE static Point identity() {
        const Fe<R> zero{}, one = broadcast<R>({{1}});
        return {zero, one, one, zero, zero};
    }

    EDHS_NOINLINE static Cached cached(const Point& p) {
        return {carried(p.y - p.x), carried(p.y + p.x), carried(p.e * p.h * broadcast<R>(ed25519::kTwoD)),
                carried(p.z + p.z)};
    }

    EDHS_NOINLINE static void twice(Point& p) {
        const auto xx = square(p.x), yy = square(p.y), zz = square(p.z), both = square(p.x + p.y);
        const auto g = xx - yy;
        const auto h = xx + yy;
        p.e = factor(h - both);
        p.h = factor(h);
        step<finish>(p, factor(zz + zz + g), factor(g));
    }

    /// Adds the point whose Y − X, Y + X and ±2dT are given, with 2·Z1·Z2 worked out by the caller.
    EDHS_INLINE static void add(Point& p, const Fe<R>& difference, const Fe<R>& sum, const Fe<R>& t2d,
                                const TwoZ& d, bool negate_t = false) {
        step<add_products>(p, difference, sum, t2d, d, negate_t);
    }

    EDHS_NOINLINE static void add(Point& p, const Cached& q, bool negative = false) {
        add(p, negative ? q.sum : q.difference, negative ? q.difference : q.sum, q.t2d, p.z * q.z2, negative);
    }

    EDHS_NOINLINE static void add(Point& p, const Affine& q, bool negative = false) {
        const unsigned flip = negative ? 1U : 0U;
        add(p, broadcast<R>(q.lane(flip)), broadcast<R>(q.lane(1 - flip)), broadcast<R>(q.lane(2 + flip)),
            p.z + p.z);
    }

    /// With one lane only.
    static Point load(const ed25519::Extended& p) {
        const auto lane = [&](unsigned i) { return broadcast<R>(p.lane(i)); };
        return {lane(0), lane(1), lane(3), lane(2), broadcast<R>({{1}})};
    }

    /// Writes one point for each lane.
    static void store(const Point& p, ed25519::Extended* out) {
        const Packed<R::kLanes> coordinates[] = {pack(p.x), pack(p.y), pack(p.e * p.h), pack(p.z)};
        for (unsigned lane = 0; lane < R::kLanes; ++lane) {
            for (unsigned i = 0; i < 4; ++i) out[lane].set_lane(i, coordinates[i].lane(lane));
        }
    }

private:
    template <unsigned M>
    EDHS_INLINE static Factor factor(const Fe<R, M>& a) {
        if constexpr (std::is_convertible_v<Fe<R, M>, Factor>) {
            return a;
        } else {
            return carried(a);
        }
    }

    /// Calls `Step`, which is inlined unless R has ten limbs: the formulas would then outgrow the processor's
    /// cache of decoded instructions, so they share one copy.
    template <auto Step>
    EDHS_INLINE static void step(Point& p, const auto&... arguments) {
        sizeof(Fe<R>) / R::kLanes < 10 * sizeof(Word) ? Step(p, arguments...) : shared<Step>(p, arguments...);
    }
    template <auto Step>
    EDHS_NOINLINE static void shared(Point& p, const auto&... arguments) {
        Step(p, arguments...);
    }

    EDHS_INLINE static void add_products(Point& p, const Fe<R>& difference, const Fe<R>& sum,
                                         const Fe<R>& t2d, const TwoZ& d, bool negate_t) {
        const auto c = p.e * p.h * t2d;
        const auto a = (p.y - p.x) * difference, b = (p.y + p.x) * sum;
        const Factor below = factor(d - c), above = factor(d + c);
        p.e = factor(b - a);
        p.h = factor(b + a);
        step<finish>(p, negate_t ? above : below, negate_t ? below : above);
    }

    EDHS_INLINE static void finish(Point& p, const Factor& f, const Factor& g) {
        p.x = p.e * f;
        p.z = g * f;
        p.y = g * p.h;
    }
};

}  // namespace edhs::inline EDHS_ISA
