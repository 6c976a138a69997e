// Moving elements between the lanes of a vector representation.
#pragma once

#include <algorithm>

#include "field/element.hpp"

namespace edhs::inline EDHS_ISA {

using Words4 = Word __attribute__((vector_size(32)));
using Words8 = Word __attribute__((vector_size(64)));

/// Of four lanes: lane i of the result is lane I_i of `a`.
template <int I0, int I1, int I2, int I3, class R, unsigned M>
EDHS_INLINE Fe<R, M> permute(const Fe<R, M>& a) {
    Fe<R, M> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) {
        if constexpr (I0 == 1 && I1 == 0 && I2 == 3 && I3 == 2) {
            // Spelt in 32-bit halves, or GCC would use the slower shuffle that can cross 128-bit boundaries.
            using Halves = std::uint32_t __attribute__((vector_size(32)));
            const auto v = Halves(a.limbs.v[i]);
            r.limbs.v[i] = Words4(__builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
        } else {
            r.limbs.v[i] = __builtin_shufflevector(a.limbs.v[i], a.limbs.v[i], I0, I1, I2, I3);
        }
    }
    return r;
}

/// Of four lanes: lane i of the result is that of `b` if B_i is 1, and that of `a` if it is 0.
template <int B0, int B1, int B2, int B3, class R, unsigned A, unsigned B>
EDHS_INLINE auto blend(const Fe<R, A>& a, const Fe<R, B>& b) {
    Fe<R, std::max(A, B)> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) {
        r.limbs.v[i] = R::template blend<B0 | B1 << 1 | B2 << 2 | B3 << 3>(a.limbs.v[i], b.limbs.v[i]);
    }
    return r;
}

/// Lane i of the result is lane i of `*sources[i]`.
template <class R, unsigned M, unsigned Lane = R::kLanes - 1>
EDHS_INLINE Fe<R, M> gather(const Fe<R, M>* const (&sources)[R::kLanes]) {
    if constexpr (Lane == 0) {
        return *sources[0];
    } else {
        Fe<R, M> r = gather<R, M, Lane - 1>(sources);
        EDHS_UNROLL
        for (unsigned i = 0; i < R::kLimbs; ++i) {
            r.limbs.v[i] = R::template blend<1 << Lane>(r.limbs.v[i], sources[Lane]->limbs.v[i]);
        }
        return r;
    }
}

}  // namespace edhs::inline EDHS_ISA
