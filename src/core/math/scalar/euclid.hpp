// The extended Euclidean algorithm with Lehmer's speed-up. Halving stops it half-way; inversion runs it out.
#pragma once

#include <algorithm>
#include <utility>

#include "scalar/half_pair.hpp"

namespace edhs {

/// Two rows (r, t) for a modulus m and a number x < m, with
///
///     t1·x ≡ ±r1,   t0·x ≡ ∓r0 (mod m),   t0·r1 + t1·r0 = m.
///
/// Taking a multiple of one r from the other, and adding the same multiple of its t, keeps all three as long
/// as no r goes below zero. The last one bounds each t by m over the other row's r.
template <std::size_t N, std::size_t T>
struct Euclid {
    UInt<N> r0, r1;
    UInt<T> t0{}, t1{{1}};
    bool negative = false;  ///< Whether t1·x ≡ −r1.

    EDHS_INLINE void swap_rows() {
        std::swap(r0, r1);
        std::swap(t0, t1);
        negative = !negative;
    }

    [[nodiscard]] EDHS_INLINE HalfPair<N> last_row() const { return {r1, t1.template words<N>(), negative}; }
};

namespace lehmer {

/// A remainder of the top words is trusted only from here up.
inline constexpr Word kSafe = Word{1} << 32;

/// What Euclid's steps make of two words: a' = u0·a − v0·b and b' = v1·b − u1·a.
///
/// As u0·b' + u1·a' = b and v0·b' + v1·a' = a, the cofactors are below 2^32 while a' and b' are at least
/// kSafe. If a and b are the tops of longer numbers, the bits cut off move a' by less than u0 up or v0 down,
/// and b' likewise; so the same steps take neither number below zero.
struct Steps {
    Word a, b;
    Word u0, v0, u1, v1;
};

/// Runs until a word is below `least` >= kSafe, as neither is at first. A step that would go below kSafe is
/// not taken.
EDHS_INLINE Steps word_steps(Word a, Word b, Word least) {
    Word row0 = 1;  // u + v·2^32
    Word row1 = Word{1} << 32;
    const auto step = [least](Word& x, Word y, Word& x_row, Word y_row) {
        const Word q = x / y;
        const Word rest = x % y;
        if (rest < kSafe) return false;
        x = rest;
        x_row += q * y_row;
        return rest >= least;
    };
    while (step(a, b, row0, row1) && step(b, a, row1, row0)) {
    }
    return {a, b, row0 % kSafe, row0 / kSafe, row1 % kSafe, row1 / kSafe};
}

/// x·a + y·b, or x·a − y·b, modulo 2^(64·N), for a and b below 2^63.
template <bool Minus, std::size_t N>
EDHS_INLINE UInt<N> combine(const UInt<N>& x, Word a, const UInt<N>& y, Word b) {
    UInt<N> sum;
    uint128 column = 0;
    EDHS_UNROLL
    for (std::size_t i = 0; i < N; ++i) {
        if (Minus && i == 0) column = b;  // −y = ~y + 1.
        column += uint128{x.w[i]} * a + uint128{Minus ? ~y.w[i] : y.w[i]} * b;
        sum.w[i] = static_cast<Word>(column);
        column >>= 64;
    }
    return sum;
}

/// Puts the larger row first. Then, unless r1 has only `bits` bits, takes one bit of the quotient: that is
/// for when it is too long for the top words, or they cannot settle it.
template <std::size_t N, std::size_t T>
EDHS_NOINLINE bool bit_step(Euclid<N, T>& rows, unsigned bits) {
    if (rows.r0 < rows.r1) rows.swap_rows();
    if (rows.r1.bit_length() <= bits) return false;
    unsigned shift = rows.r0.bit_length() - rows.r1.bit_length();
    if (rows.r0 < rows.r1 << shift) --shift;
    rows.r0.subtract(rows.r1 << shift);
    rows.t0.add(rows.t1 << shift);
    if (rows.r0 < rows.r1) rows.swap_rows();
    return true;
}

/// Takes rounds of steps on the top words for as long as they are safe and both remainders have more than
/// `bits` bits. The remainders are kept shifted up by `scale` bits, so that their tops are always in the last
/// word; a round's own shift goes into its cofactors. Neither is kept the larger, which would take a branch
/// that cannot be predicted.
template <std::size_t N, std::size_t T>
EDHS_INLINE void word_rounds(Euclid<N, T>& rows, unsigned bits) {
    unsigned scale = 64 * N - rows.r0.bit_length();
    UInt<N> r0 = rows.r0 << scale, r1 = rows.r1 << scale;
    UInt<T> t0 = rows.t0, t1 = rows.t1;
    while (bits + scale < 64 * N) {
        const Word least = Word{1} << std::max<unsigned>(bits + scale, 64 * N - 32) % 64;
        if (std::min(r0.w[N - 1], r1.w[N - 1]) < least) break;
        const auto [a, b, u0, v0, u1, v1] = word_steps(r0.w[N - 1], r1.w[N - 1], least);
        if (v0 + u1 == 0) break;

        // The bits cut off move a' up by less than u0, and b' by less than v1. So these bound the new top
        // words, and neither remainder overflows when it is shifted by `zeros`. Nor does a cofactor: both
        // words are at least 2^32, so zeros < 32, and with cofactors below 2^32 that stays under the 2^63 of
        // `combine`.
        const auto zeros = static_cast<unsigned>(__builtin_clzll((a + u0 - 1) | (b + v1 - 1)));
        const UInt<N> r = combine<true>(r0, u0 << zeros, r1, v0 << zeros);
        r1 = combine<true>(r1, v1 << zeros, r0, u1 << zeros);
        r0 = r;
        scale += zeros;
        const UInt<T> t = combine<false>(t0, u0, t1, v0);
        t1 = combine<false>(t0, u1, t1, v1);
        t0 = t;
    }
    rows = {r0 >> scale, r1 >> scale, t0, t1, rows.negative};
}

}  // namespace lehmer

/// Runs until r1 < 2^bits and r1 <= r0. No step divides by less than 2^bits, so neither t passes m / 2^bits;
/// T words must hold that.
template <std::size_t T, std::size_t N>
EDHS_INLINE Euclid<N, T> euclid_vartime(const UInt<N>& modulus, const UInt<N>& x, unsigned bits) {
    Euclid<N, T> rows{modulus, x};
    do {
        lehmer::word_rounds(rows, bits);
    } while (lehmer::bit_step(rows, bits));
    return rows;
}

}  // namespace edhs
