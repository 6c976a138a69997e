// Ed25519's group law with the four coordinates of one point in the four lanes of R.
//
// These are the formulas of serial_group.hpp. Each has two rounds of four independent products, so an
// addition is two vector multiplications and a doubling is a squaring and a multiplication.
#pragma once

#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_points.hpp"
#include "field/lanes.hpp"

namespace edhs::inline EDHS_ISA {

template <class R>
struct ParallelGroup {
    using Affine = ed25519::Affine;

    /// (X, Y, T, Z).
    struct Point {
        Product<R> v;
    };

    /// (Y − X, Y + X, 2dT, 2Z).
    struct Cached {
        Fe<R> v;
    };

    EDHS_INLINE static Point identity() { return {lanes({}, {{1}}, {}, {{1}})}; }

    EDHS_NOINLINE static Cached cached(const Point& p) {
        return {carried(difference_and_sum(p) * lanes({{1}}, {{1}}, ed25519::kTwoD, {{2}}))};
    }

    EDHS_NOINLINE static void twice(Point& p) {
        // s = (X², Y², (X + Y)², Z²).
        const auto s =
            square(permute<0, 1, 0, 3>(p.v) + blend<0, 0, 1, 0>(Fe<R>{}, permute<1, 1, 1, 1>(p.v)));
        // (H, G, E, F) = X² + (Y², 0, Y², 2Z²) − (0, Y², (X + Y)², Y²).
        const auto yy = permute<1, 1, 1, 1>(s);
        const auto plus = blend<0, 1, 0, 0>(blend<0, 0, 0, 1>(yy, s + s), Fe<R>{});
        const auto minus = blend<1, 0, 0, 0>(blend<0, 0, 1, 0>(yy, s), Fe<R>{});
        const auto v = as_factor(permute<0, 0, 0, 0>(s) + plus - minus);
        p.v = permute<2, 1, 2, 3>(v) * permute<3, 0, 0, 1>(v);
    }

    EDHS_NOINLINE static void add(Point& p, const Cached& q, bool negative = false) {
        if (negative) {
            add(p, blend<0, 0, 1, 0>(permute<1, 0, 2, 3>(q.v), -q.v));
        } else {
            add(p, q.v);
        }
    }

    EDHS_NOINLINE static void add(Point& p, const Affine& q, bool negative = false) {
        // No branch on the sign, which could not be predicted. Z is 1, so the last lane becomes 2.
        const unsigned flip = negative ? 1U : 0U;
        Words4 rows[4];
        EDHS_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
            rows[i] = Words4{q.rows[i][flip], q.rows[i][1 - flip], q.rows[i][2 + flip], i == 0 ? 2U : 0U};
        }
        add(p, bounded<R, 1>(R::from_rows(rows)));
    }

    static Point load(const ed25519::Extended& p) { return {unpack<R>(p)}; }
    static void store(const Point& p, ed25519::Extended* out) { *out = {pack(p.v)}; }

protected:
    EDHS_INLINE static Fe<R> lanes(const U256& a, const U256& b, const U256& c, const U256& d) {
        Packed<4> packed;
        packed.set_lane(0, a);
        packed.set_lane(1, b);
        packed.set_lane(2, c);
        packed.set_lane(3, d);
        return unpack<R>(packed);
    }

    /// (Y − X, Y + X, T, Z).
    EDHS_INLINE static auto difference_and_sum(const Point& p) {
        return blend<1, 1, 0, 0>(p.v, butterfly(p.v));
    }

    /// (a, b, c, d) to (b − a, b + a, d − c, d + c).
    EDHS_INLINE static auto butterfly(const Product<R>& v) {
        return permute<1, 0, 3, 2>(v) + blend<1, 0, 1, 0>(v, -v);
    }

    template <unsigned M>
    EDHS_INLINE static void add(Point& p, const Fe<R, M>& cached) {
        const auto v = as_factor(butterfly(difference_and_sum(p) * cached));  // (E, H, F, G)
        p.v = permute<0, 3, 0, 2>(v) * permute<2, 1, 1, 3>(v);
    }
};

}  // namespace edhs::inline EDHS_ISA
