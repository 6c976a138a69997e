// The group law of Ed448's twisted curve. It is Ed25519's, so only what touches constants or packed values is
// here.
#pragma once

#include "curve/ed448_points.hpp"
#include "curve/parallel_group.hpp"
#include "curve/serial_group.hpp"
#include "field/radix448.hpp"

namespace edhs::inline EDHS_ISA {

/// Whether (X : Y : Z) is (0 : 1 : 1). Three zeros, which no right computation gives, are not.
EDHS_INLINE bool is_identity448(const Packed448<1>& x, const Packed448<1>& y, const Packed448<1>& z) {
    return x == Packed448<1>{} && y == z && z != x;
}

template <class R>
struct SerialGroup448 : SerialGroup<R> {
    using Field = R;
    using Affine = ed448::Addend;
    using SerialGroup<R>::add;
    using typename SerialGroup<R>::Cached;
    using typename SerialGroup<R>::Point;

    static Point identity() {
        const Fe<Field> zero{}, one = small448<Field, 1>();
        return {zero, one, one, zero, zero};
    }

    static bool is_identity(const Point& p) {
        return is_identity448(to_words448(p.x), to_words448(p.y), to_words448(p.z));
    }

    static Cached cached(const Point& p) {
        return {{carried(p.y - p.x), carried(p.y + p.x), p.e * p.h * small448<Field, ed448::kTwistedTwoD>(),
                 carried(p.z + p.z)}};
    }

    static void add(Point& p, const Affine& q, bool negative = false) {
        const auto part = [&](unsigned i) { return from_words448<Field>(q.lane(i)); };
        add(p, Cached{{part(0), part(1), part(2), part(3)}}, negative);
    }
};

template <class R>
struct ParallelGroup448 : ParallelGroup<R> {
    using Field = R;
    using Affine = ed448::Addend;
    using ParallelGroup<R>::add;
    using typename ParallelGroup<R>::Cached;
    using typename ParallelGroup<R>::Point;

    static Point identity() { return {small448<Field, 0, 1, 0, 1>()}; }

    static bool is_identity(const Point& p) {
        const Packed448<4> packed = to_words448(p.v);
        return is_identity448(packed.lane(0), packed.lane(1), packed.lane(3));
    }

    static Cached cached(const Point& p) {
        return {ParallelGroup<R>::difference_and_sum(p) * small448<Field, 1, 1, ed448::kTwistedTwoD, 2>()};
    }

    static void add(Point& p, const Affine& q, bool negative = false) {
        add(p, Cached{from_words448<Field>(q)}, negative);
    }
};

}  // namespace edhs::inline EDHS_ISA
