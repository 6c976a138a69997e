// Elements modulo p = 2^255 − 19, one in each lane of a representation R, with their limb bounds in their
// type.
//
// No limb of an Fe<R, M> exceeds M times its unit, which is a little over the limb's nominal size; M is the
// element's magnitude. Sums have larger magnitudes than their terms, and each R says which magnitudes it can
// multiply. The operators work all of this out at compile time and carry exactly where they have to, so a
// formula is written once, with `auto` for its intermediate values, and no input can overflow it. Checked
// builds also assert the bound of every value that is made.
//
// A representation has kLanes, Limbs, kProductMagnitude, and the functions that are called below.
#pragma once

#include "field/packed.hpp"

namespace edhs::inline EDHS_ISA {

template <class R, unsigned M = 1>
struct Fe {
    static_assert(M <= R::kLargestMagnitude);
    typename R::Limbs limbs;

    /// A bound may always be loosened.
    template <unsigned Looser>
    EDHS_INLINE operator Fe<R, Looser>() const requires(Looser > M) {
        return {limbs};
    }
};

/// What multiplying gives. Fe<R> itself, of magnitude 1, is what any R multiplies without a carry.
template <class R>
using Product = Fe<R, R::kProductMagnitude>;

template <class R, unsigned M>
EDHS_INLINE Fe<R, M> bounded(const typename R::Limbs& limbs) {
    EDHS_ASSERT(R::is_within(limbs, M));
    return {limbs};
}

/// The same value at magnitude 1; free if it is there already.
template <class R, unsigned M>
EDHS_INLINE Fe<R> carried(const Fe<R, M>& a) {
    if constexpr (M == 1) {
        return a;
    } else {
        return bounded<R, 1>(R::carry(a.limbs));
    }
}

/// `a`, carried unless R could multiply it by another of its magnitude: for a value that is a factor twice.
template <class R, unsigned M>
EDHS_INLINE auto as_factor(const Fe<R, M>& a) {
    if constexpr (R::can_multiply(M, M)) {
        return a;
    } else {
        return carried(a);
    }
}

template <class R, unsigned A, unsigned B>
EDHS_INLINE auto operator+(const Fe<R, A>& a, const Fe<R, B>& b) {
    return bounded<R, R::sum_magnitude(A, B)>(R::add(a.limbs, b.limbs));
}

template <class R, unsigned A, unsigned B>
EDHS_INLINE auto operator-(const Fe<R, A>& a, const Fe<R, B>& b) {
    return bounded<R, R::sum_magnitude(A, R::negated_magnitude(B))>(
        R::template subtract<B>(a.limbs, b.limbs));
}

template <class R, unsigned M>
EDHS_INLINE auto operator-(const Fe<R, M>& a) {
    return bounded<R, R::negated_magnitude(M)>(R::template subtract<M>({}, a.limbs));
}

template <class R, unsigned A, unsigned B>
EDHS_INLINE Product<R> operator*(const Fe<R, A>& a, const Fe<R, B>& b) {
    if constexpr (R::can_multiply(A, B)) {
        return bounded<R, R::kProductMagnitude>(R::multiply(a.limbs, b.limbs));
    } else if constexpr (R::can_multiply(B, A)) {
        return b * a;
    } else if constexpr (A > B) {
        return carried(a) * b;
    } else {
        return a * carried(b);
    }
}

template <class R, unsigned M>
EDHS_INLINE Product<R> square(const Fe<R, M>& a) {
    return bounded<R, R::kProductMagnitude>(R::square(as_factor(a).limbs));
}

template <class R>
EDHS_INLINE Fe<R> unpack(const Packed<R::kLanes>& packed) {
    return bounded<R, 1>(R::unpack(packed));
}

/// The canonical values, below p.
template <class R, unsigned M>
EDHS_INLINE Packed<R::kLanes> pack(const Fe<R, M>& a) {
    return R::pack(carried(a).limbs);
}

/// `value`, below 2^255, in every lane.
template <class R>
EDHS_INLINE Fe<R> broadcast(const U256& value) {
    Packed<R::kLanes> packed;
    EDHS_UNROLL
    for (unsigned lane = 0; lane < R::kLanes; ++lane) packed.set_lane(lane, value);
    return unpack<R>(packed);
}

}  // namespace edhs::inline EDHS_ISA
