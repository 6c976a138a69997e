// The long chain of squarings behind square roots modulo p = 2^255 − 19.
#pragma once

#include "field/element.hpp"

namespace edhs::inline EDHS_ISA {

/// K independent values. A chain of squarings waits on each result; K chains side by side fill that time.
template <class R, unsigned K>
struct Chains {
    Fe<R> v[K];
};

/// So many squarings repay a change to a representation's `Squarer`, and back.
inline constexpr unsigned kLongRun = 10;

/// a^(2^n)·b.
template <class R, unsigned K>
EDHS_NOINLINE Chains<R, K> square_then_multiply(const Chains<R, K>& a, unsigned n, const Chains<R, K>& b) {
    Chains<R, K> x = a;
    if constexpr (K > 1 && requires { sizeof(typename R::Squarer); }) {
        if (n >= kLongRun) {
            typename R::Squarer squarers[K];
            EDHS_UNROLL
            for (unsigned k = 0; k < K; ++k) squarers[k].set(x.v[k].limbs.v);
            for (; n > 0; --n) {
                EDHS_UNROLL
                for (auto& squarer : squarers) squarer.square();
            }
            EDHS_UNROLL
            for (unsigned k = 0; k < K; ++k) squarers[k].get(x.v[k].limbs.v);
        }
    }
    for (; n > 0; --n) {
        EDHS_UNROLL
        for (unsigned k = 0; k < K; ++k) x.v[k] = carried(square(x.v[k]));
    }
    for (unsigned k = 0; k < K; ++k) x.v[k] = carried(x.v[k] * b.v[k]);
    return x;
}

template <class R, unsigned K>
EDHS_INLINE Chains<R, K> times(const Chains<R, K>& a, const Chains<R, K>& b) {
    return square_then_multiply(a, 0, b);
}

template <class R, unsigned K>
EDHS_INLINE Chains<R, K> times(const Chains<R, K>& a, const U256& constant) {
    Chains<R, K> b;
    for (Fe<R>& each : b.v) each = broadcast<R>(constant);
    return times(a, b);
}

/// x^((p − 5)/8) = x^(2^252 − 3). Below, x_n is x^(2^n − 1).
template <class R, unsigned K>
Chains<R, K> power_p58(const Chains<R, K>& x) {
    const auto x2 = square_then_multiply(x, 1, x);
    const auto x4 = square_then_multiply(x2, 2, x2);
    const auto x5 = square_then_multiply(x4, 1, x);
    const auto x10 = square_then_multiply(x5, 5, x5);
    const auto x20 = square_then_multiply(x10, 10, x10);
    const auto x40 = square_then_multiply(x20, 20, x20);
    const auto x50 = square_then_multiply(x40, 10, x10);
    const auto x100 = square_then_multiply(x50, 50, x50);
    const auto x200 = square_then_multiply(x100, 100, x100);
    const auto x250 = square_then_multiply(x200, 50, x50);
    return square_then_multiply(x250, 2, x);
}

}  // namespace edhs::inline EDHS_ISA
