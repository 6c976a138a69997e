// Ed25519's group law with the four coordinates of one point in the four lanes of R.
//
// These are the formulas of serial_group.hpp. Each has two rounds of four independent products, so an
// addition is two vector multiplications and a doubling is a squaring and a multiplication.
#pragma once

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

    /// (Y − X, Y + X, 2dT, 2Z), or any multiple of those.
    struct Cached {
        decltype(as_factor(Fe<R>{})) v;
    };

    EDHS_INLINE static Point identity() { return {load(ed25519::kIdentity)}; }

    /// Scaled by 121666, which turns d = −121665/121666 into a small number.
    EDHS_NOINLINE static Cached cached(const Point& p) {
        const Fe<R> v = carried(negate<kLaneA | kLaneC>(p.v) + permute<kBA00>(p.v));
        return {as_factor(times_small(v, Words4{121666, 121666, 2 * 121665, 2 * 121666}))};
    }

    /// 2q. A doubling does not read T, and (2x : 2y : 2) takes no multiplication.
    EDHS_INLINE static Point doubled(const Affine& q) {
        Point p{carried(difference_and_sum({elements_with_z(q)}))};
        twice(p);
        return p;
    }

    /// The group law for inner loops; see `InnerLoop`.
    struct Inline {
        EDHS_INLINE static void twice(Point& p) {
            // (X², Y², (X + Y)², Z²)
            const auto s = square(blend<kLaneC>(p.v, permute<kABAB>(p.v + permute<kBADC>(p.v))));
            // (H, G, −(X + Y)², 2Z²), with H = X² + Y² and G = X² − Y²
            const auto u = negate<kLaneB | kLaneC>(s) + permute<kBA0D>(s);
            const auto v = as_factor(u + permute<k00AB>(u));  // (H, G, E, F)
            p.v = permute<kCBCD>(v) * permute<kDAAB>(v);      // (EF, GH, EH, FG)
        }

        /// −q has Y' − X' and Y' + X' exchanged, and −T', which exchanges F and G.
        EDHS_INLINE static void add(Point& p, const Cached& q, bool negative = false) {
            // ((Y − X)(Y' − X'), (Y + X)(Y' + X'), 2dTT', 2ZZ')
            const auto products = difference_and_sum(p) * permute<kABCD, kBACD>(q.v, negative);
            const auto v = as_factor(butterfly(products));  // (E, H, F, G)
            // (EF, GH, EH, FG)
            p.v = permute<kADAC, kACAD>(v, negative) * permute<kCBBD, kDBBC>(v, negative);
        }

        EDHS_INLINE static void add(Point& p, const Affine& q, bool negative = false) {
            add(p, load(q), negative);
        }
    };
    static constexpr bool kInlines = requires { R::kFitsRegisters; };

    EDHS_NOINLINE static void twice(Point& p) { Inline::twice(p); }
    EDHS_NOINLINE static void add(Point& p, const Cached& q, bool negative = false) {
        Inline::add(p, q, negative);
    }
    EDHS_INLINE static void add(Point& p, const Affine& q, bool negative = false) {
        add(p, load(q), negative);
    }

    EDHS_INLINE static Cached load(const Affine& q) { return {as_factor(elements_with_z(q))}; }
    EDHS_INLINE static Cached load(const ed25519::Addend& q) { return {as_factor(elements(q))}; }
    EDHS_INLINE static Point load(const ed25519::Extended& p) { return {elements(p)}; }

    static void store(const Point& p, ed25519::Extended* out) {
        Words4 limbs[5];
        R::to_radix51(carried(p.v).limbs, limbs);
        std::memcpy(out->w, limbs, sizeof limbs);
    }

protected:
    /// (Y − X, Y + X, T, Z).
    EDHS_INLINE static auto difference_and_sum(const Point& p) {
        return negate<kLaneA>(p.v) + permute<kBA00>(p.v);
    }

    /// Of three elements, the fourth lane is some other limb below 2^51.
    template <unsigned N>
    EDHS_INLINE static Fe<R> elements(const Stored<N>& stored) {
        Words4 limbs[5];
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) std::memcpy(&limbs[k], stored.w + N * k, sizeof(Words4));
        return bounded<R, 1>(R::from_radix51(limbs));
    }

    /// (y − x, y + x, 2dxy, 2).
    EDHS_INLINE static Fe<R> elements_with_z(const Affine& q) {
        return blend<kLaneD>(elements(q), elements(ed25519::kAddendIdentity));
    }

    /// (a, b, c, d) to (b − a, b + a, d − c, d + c).
    EDHS_INLINE static auto butterfly(const Product<R>& v) {
        return permute<kBADC>(v) + negate<kLaneA | kLaneC>(v);
    }
};

}  // namespace edhs::inline EDHS_ISA
