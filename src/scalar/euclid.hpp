// The extended Euclidean algorithm with Lehmer's speed-up. Halving stops it half-way; inversion runs it out.
#pragma once

#include <algorithm>
#include <utility>

#include "scalar/half_pair.hpp"

namespace edhs {

/// Two rows (r, t) for a modulus m and a number x < m, with r0 >= r1 and
///
///     t1·x ≡ ±r1,   t0·x ≡ ∓r0 (mod m),   t0·r1 + t1·r0 = m.
///
/// Taking a multiple of one r from the other, and adding the same multiple of its t, keeps all three as long
/// as no r goes below zero. The last one bounds each t by m over the other row's r.
template <std::size_t N>
struct Euclid {
    UInt<N> r0, r1;
    UInt<N> t0{}, t1{{1}};
    bool negative = false;  ///< Whether t1·x ≡ −r1.

    Euclid(const UInt<N>& modulus, const UInt<N>& x) : r0(modulus), r1(x) {}

    /// Runs until r1 < 2^bits.
    EDHS_INLINE void reduce_vartime(unsigned bits) {
        while (r1.bit_length() > bits) {
            if (!lehmer_round(bits)) subtract_shifted();
            if (r0 < r1) swap_rows();
        }
    }

    void swap_rows() {
        std::swap(r0, r1);
        std::swap(t0, t1);
        negative = !negative;
    }

    [[nodiscard]] HalfPair<N> last_row() const { return {r1, t1, negative}; }

private:
    // Runs the algorithm on the top words a and b alone, and applies the product of its steps to the rows.
    // The bits cut off move a remainder by less than its cofactors, which stay under 2^32 while the
    // remainders stay above it; so no r goes below zero. Returns false if not even one step was safe.
    EDHS_INLINE bool lehmer_round(unsigned bits) {
        const unsigned shift = std::max(r0.bit_length(), 64U) - 64;
        const Word safe = shift == 0 ? 0 : Word{1} << 32;
        const Word target = Word{1} << (std::max(bits, shift) - shift);
        Word a = r0.bits_at(shift);
        Word b = r1.bits_at(shift);
        Word u0 = 1, v0 = 0, u1 = 0, v1 = 1;
        bool odd = false;
        while (b >= target) {
            const Word q = a / b;
            const Word rest = a % b;
            if (rest < safe) break;
            a = std::exchange(b, rest);
            u0 = std::exchange(u1, u0 + q * u1);
            v0 = std::exchange(v1, v0 + q * v1);
            odd = !odd;
        }
        if (u1 == 0) return false;

        const UInt<N> first = odd ? times(r1, v0) - times(r0, u0) : times(r0, u0) - times(r1, v0);
        r1 = odd ? times(r0, u1) - times(r1, v1) : times(r1, v1) - times(r0, u1);
        r0 = first;
        const UInt<N> cofactor = times(t0, u0) + times(t1, v0);
        t1 = times(t0, u1) + times(t1, v1);
        t0 = cofactor;
        negative ^= odd;
        return true;
    }

    // One bit of a quotient that is too long for a word, or of one that the top words cannot settle.
    void subtract_shifted() {
        unsigned shift = r0.bit_length() - r1.bit_length();
        if (r0 < r1 << shift) --shift;
        r0.subtract(r1 << shift);
        t0.add(t1 << shift);
    }

    EDHS_INLINE static UInt<N> times(const UInt<N>& x, Word k) {
        return multiply(UInt<1>{{k}}, x).template words<N>();
    }
};

}  // namespace edhs
