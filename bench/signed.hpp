// `UInt` read as two's complement. A step's sign and its swap are coin tosses, so they go by masks, not by
// branches.
#pragma once

#include "scalar/half_pair.hpp"

namespace edhs::bench {

/// All ones if x is negative, else zero.
template <std::size_t N>
EDHS_INLINE Word sign_mask(const UInt<N>& x) {
    return Word{0} - (x.w[N - 1] >> 63);
}

/// The bits that x needs besides its sign: those of |x|, but one fewer for −2^k.
template <std::size_t N>
EDHS_INLINE unsigned signed_length(const UInt<N>& x) {
    const Word sign = sign_mask(x);
    EDHS_UNROLL
    for (unsigned i = N; i > 0; --i) {
        const Word bits = x.w[i - 1] ^ sign;
        if (bits != 0) return 64 * i - static_cast<unsigned>(__builtin_clzll(bits));
    }
    return 0;
}

/// x cut or sign-extended to M words.
template <std::size_t M, std::size_t N>
EDHS_INLINE UInt<M> resized(const UInt<N>& x) {
    UInt<M> y;
    EDHS_UNROLL
    for (std::size_t i = 0; i < M; ++i) y.w[i] = i < N ? x.w[i] : sign_mask(x);
    return y;
}

/// a + b, or a − b where `minus` is all ones.
template <std::size_t N>
EDHS_INLINE UInt<N> add_or_subtract(UInt<N> a, UInt<N> b, Word minus) {
    EDHS_UNROLL
    for (std::size_t i = 0; i < N; ++i) b.w[i] ^= minus;
    auto carry = static_cast<unsigned char>(minus & 1);
    EDHS_UNROLL
    for (std::size_t i = 0; i < N; ++i) a.w[i] = add_carry(a.w[i], b.w[i], carry);
    return a;
}

template <std::size_t N>
EDHS_INLINE UInt<N> negated_if(const UInt<N>& x, Word mask) {
    return add_or_subtract(UInt<N>{}, x, mask);
}

/// x·2^shift, quickly for the usual shift of less than a word.
template <std::size_t N>
EDHS_INLINE UInt<N> shifted(UInt<N> x, unsigned shift) {
    for (; shift >= 64; shift -= 64) [[unlikely]] {
            EDHS_UNROLL
            for (std::size_t i = N - 1; i > 0; --i) x.w[i] = x.w[i - 1];
            x.w[0] = 0;
        }
    EDHS_UNROLL
    for (std::size_t i = N - 1; i > 0; --i) x.w[i] = x.w[i] << shift | x.w[i - 1] >> 1 >> (63 - shift);
    x.w[0] <<= shift;
    return x;
}

template <std::size_t N>
EDHS_INLINE void swap_if(UInt<N>& a, UInt<N>& b, Word mask) {
    EDHS_UNROLL
    for (std::size_t i = 0; i < N; ++i) {
        const Word difference = (a.w[i] ^ b.w[i]) & mask;
        a.w[i] ^= difference;
        b.w[i] ^= difference;
    }
}

/// The pair for signed rho and tau.
template <std::size_t N, std::size_t R, std::size_t T>
HalfPair<N> signed_pair(const UInt<R>& rho, const UInt<T>& tau) {
    return {negated_if(rho, sign_mask(rho)).template words<N>(),
            negated_if(tau, sign_mask(tau)).template words<N>(), sign_mask(rho) != sign_mask(tau)};
}

}  // namespace edhs::bench
