// Ed25519's group law with one field element for each coordinate, so one point in each lane of R.
//
// The formulas are those of Hisil, Wong, Carter and Dawson (2008) for a = −1. They are complete: any two
// curve points may be added, whatever their order. Both end in four values E, F, G, H with (X : Y : T : Z) =
// (EF : GH : EH : FG). A doubling does not read T, so points keep E and H in its place.
#pragma once

#include <type_traits>

#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_points.hpp"
#include "field/transpose.hpp"

namespace edhs::inline EDHS_ISA {

template <class R>
struct SerialGroup {
    using Affine = ed25519::Affine;
    using Lanes = typename R::Lanes;
    /// The loosest bound up to 5 at which R multiplies without a carry. E, F, G and H are brought within it.
    using Factor = Fe<R, HasFactorForm<R>            ? kFactorOnly
                         : R::kLargestMagnitude == 1 ? 1
                         : R::can_multiply(5, 5)     ? 5
                         : R::can_multiply(3, 3)     ? 3
                                                     : 1>;

    struct Point {
        Product<R> x, y, z;
        Factor e, h;
    };

    using TwoZ = decltype(Product<R>{} + Product<R>{});

    /// A point that is ready to be added: Y − X, Y + X, 2dT and 2Z.
    struct Cached {
        Fe<R> v[4];
    };

    EDHS_INLINE static Point identity() {
        const Fe<R> zero{}, one = broadcast<R>({{1}});
        return {zero, one, one, factor(zero), factor(zero)};
    }

    EDHS_NOINLINE static Cached cached(const Point& p) {
        return {{carried(p.y - p.x), carried(p.y + p.x), times(times(p.e, p.h), broadcast<R>(ed25519::kTwoD)),
                 carried(p.z + p.z)}};
    }

    EDHS_NOINLINE static void twice(Point& p) {
        const auto xx = square(p.x), yy = square(p.y), zz = square(p.z), both = square(p.x + p.y);
        const auto g = xx - yy;
        const auto h = xx + yy;
        finish(p, h - both, factor(zz + zz + g), factor(g), h);
    }

    /// Adds the point whose Y − X, Y + X and 2dT are given, with 2·Z1·Z2 worked out by the caller. In the
    /// lanes where `negate_t` is all ones, the sign of T is changed.
    EDHS_INLINE static void add(Point& p, const Fe<R>& difference, const Fe<R>& sum, const Fe<R>& t2d,
                                const TwoZ& d, const Lanes& negate_t) {
        step<add_products>(p, difference, sum, t2d, d, negate_t);
    }

    // The rest is for one lane only; lane_group.hpp has its like for many.

    EDHS_NOINLINE static void add(Point& p, const Cached& q, bool negative = false) {
        const unsigned flip = negative ? 1U : 0U;
        add(p, q.v[flip], q.v[1 - flip], q.v[2], p.z * q.v[3], 0 - Word{flip});
    }

    EDHS_NOINLINE static void add(Point& p, const Affine& q, bool negative = false) {
        const unsigned flip = negative ? 1U : 0U;
        add(p, element(q, flip), element(q, 1 - flip), element(q, 2), p.z + p.z, 0 - Word{flip});
    }

    static Cached load(const ed25519::Addend& q) {
        return {{element(q, 0), element(q, 1), element(q, 2), element(q, 3)}};
    }

    static Point load(const ed25519::Extended& p) {
        return {element(p, p.kX), element(p, p.kY), element(p, p.kZ), factor(element(p, p.kT)),
                factor(broadcast<R>({{1}}))};
    }

    /// Writes the points of the first `count` lanes.
    static void store(const Point& p, ed25519::Extended* out, std::size_t count = 1) {
        store_points<R>({carried(p.x), carried(p.y), times(p.e, p.h), carried(p.z)}, out, count);
    }

protected:
    template <unsigned M>
    EDHS_INLINE static Factor factor(const Fe<R, M>& a) {
        if constexpr (std::is_convertible_v<Fe<R, M>, Factor>) {
            return a;
        } else if constexpr (HasFactorForm<R>) {
            return as_factor(a);
        } else {
            return carried(a);
        }
    }

private:
    template <unsigned N>
    EDHS_INLINE static Fe<R> element(const Stored<N>& stored, unsigned i) {
        const Word* limb = stored.w + i;
        return bounded<R, 1>(R::from_radix51({limb[0], limb[N], limb[2 * N], limb[3 * N], limb[4 * N]}));
    }

    /// Calls `Step`, which is inlined unless R has ten limbs: the formulas would then outgrow the processor's
    /// cache of decoded instructions, so they share one copy.
    template <auto Step>
    EDHS_INLINE static void step(auto& p, const auto&... arguments) {
        if constexpr (sizeof(Fe<R>) / R::kLanes < 10 * sizeof(Word)) {
            Step(p, arguments...);
        } else {
            shared<Step>(p, arguments...);
        }
    }
    template <auto Step>
    EDHS_NOINLINE static void shared(auto& p, const auto&... arguments) {
        Step(p, arguments...);
    }

    EDHS_INLINE static void add_products(Point& p, const Fe<R>& difference, const Fe<R>& sum,
                                         const Fe<R>& t2d, const TwoZ& d, const Lanes& negate_t) {
        const auto t = p.e * p.h;
        const auto a = (p.y - p.x) * difference;
        const auto c = t * t2d;
        const auto b = (p.y + p.x) * sum;
        Factor f = factor(d - c), g = factor(d + c);
        swap_where(negate_t, f, g);
        finish(p, b - a, f, g, b + a);
    }

    /// The order lets the carries of E and H pass while a multiplication runs, which saves a twentieth.
    EDHS_INLINE static void finish(Point& p, const auto& e, const Factor& f, const Factor& g, const auto& h) {
        step<multiply>(p.z, g, f);
        p.e = factor(e);
        step<multiply>(p.x, p.e, f);
        p.h = factor(h);
        step<multiply>(p.y, g, p.h);
    }

    EDHS_INLINE static void multiply(Product<R>& product, const Factor& a, const Factor& b) {
        product = a * b;
    }
};

}  // namespace edhs::inline EDHS_ISA
