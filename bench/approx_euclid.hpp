// Euclid's algorithm without division, by ElSheikh, Keskinkurt Paksoy, Cenk and Hasan: each quotient is the
// power of two that lines up the top bits of the remainders, which may therefore be negative.
#pragma once

#include <algorithm>

#include "bench/signed.hpp"

namespace edhs::bench {

/// Rows with t·x ≡ r (mod m), in signed numbers of R and T words, where r0 is at least as long as r1.
///
/// Successive divisors r, r' have t'/r' − t/r = ±m/(r·r'), and at most two of them have one length. Summing,
/// once r1 is first below 2^k in size, |t1| < 3m/2^k. That decides how many words T needs.
template <std::size_t R, std::size_t T>
struct ApproxEuclid {
    UInt<R> r0, r1;
    UInt<T> t0{}, t1{{1}};
    unsigned steps = 0;

    template <std::size_t NewR, std::size_t NewT>
    [[nodiscard]] EDHS_INLINE ApproxEuclid<NewR, NewT> in_words() const {
        return {resized<NewR>(r0), resized<NewR>(r1), resized<NewT>(t0), resized<NewT>(t1), steps};
    }

    /// Runs until r1 has at most `Bits` bits, dropping words of the remainders as they empty.
    template <unsigned Bits>
    EDHS_INLINE void reduce() {
        unsigned length0 = signed_length(r0);
        unsigned length1 = signed_length(r1);
        while (length1 > Bits && length0 >= 64 * (R - 1)) {
            const Word same_sign = ~(sign_mask(r0) ^ sign_mask(r1));
            r0 = add_or_subtract(r0, shifted(r1, length0 - length1), same_sign);
            t0 = add_or_subtract(t0, shifted(t1, length0 - length1), same_sign);
            const unsigned length = signed_length(r0);
            const Word shorter = Word{0} - Word{length <= length1};
            swap_if(r0, r1, shorter);
            swap_if(t0, t1, shorter);
            length0 = std::max(length, length1);
            length1 = std::min(length, length1);
            ++steps;
        }
        if constexpr (64 * (R - 1) > Bits + 1) {
            if (length1 <= Bits) return;
            ApproxEuclid<R - 1, T> narrower = in_words<R - 1, T>();
            narrower.template reduce<Bits>();
            *this = narrower.template in_words<R, T>();
        }
    }
};

}  // namespace edhs::bench
