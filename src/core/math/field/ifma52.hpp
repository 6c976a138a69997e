// Long runs of squarings modulo 2^255 − 19, in limbs of 52 bits.
//
// That is the size of the halves that IFMA gives, so no column of a product is doubled; and the instructions
// ignore a factor's bits from 52 up, so a carry needs no mask. It leaves no room for a sum of two elements,
// which is why all else is done in ifma.hpp's limbs of 51.
#pragma once

#include <immintrin.h>

#include "field/element.hpp"

namespace edhs::inline EDHS_ISA {

/// sum + the low or the high 52 bits of a·b, where a and b are taken modulo 2^52.
EDHS_INLINE void add_low(Words4& sum, Words4 a, Words4 b) {
    sum = Words4(_mm256_madd52lo_epu64(__m256i(sum), __m256i(a), __m256i(b)));
}
EDHS_INLINE void add_low(Words8& sum, Words8 a, Words8 b) {
    sum = Words8(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
EDHS_INLINE void add_high(Words4& sum, Words4 a, Words4 b) {
    sum = Words4(_mm256_madd52hi_epu64(__m256i(sum), __m256i(a), __m256i(b)));
}
EDHS_INLINE void add_high(Words8& sum, Words8 a, Words8 b) {
    sum = Words8(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}

/// x·Factor by one multiplication, which is fewer instructions than shifts and additions but slower to
/// finish.
template <Word Factor, class Vector>
EDHS_INLINE Vector multiplied(Vector x) {
    Vector factor = Vector{} + Factor;
    asm("" : "+v"(factor));  // Keeps the compiler from turning it back into shifts.
    return x * factor;
}

/// The value is Σ (v[i] mod 2^52)·2^(52i), and v[4] is below 2^47 + 2^12.
template <class Vector>
class Ifma52 {
public:
    /// From limbs of 51 bits, each below 2^52.
    EDHS_INLINE void set(const Vector (&limbs)[5]) {
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            v_[i] = limbs[i] >> i;
            if (i < 4) v_[i] += (limbs[i + 1] & low_bits(i + 1)) << (51 - i);
        }
        carry();
    }

    /// To limbs of 51 bits. The last is below 2^51 + 2^17.
    EDHS_INLINE void get(Vector (&limbs)[5]) const {
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            limbs[i] = i < 4 ? v_[i] << i & low_bits(51) : v_[i] << i;
            if (i > 0) limbs[i] |= v_[i - 1] >> (52 - i) & low_bits(i);
        }
    }

    /// Column k + 5 counts 2^260 ≡ 608 times in column k. The largest is column 5: six halves below 2^52 and
    /// one below 2^49. With column 0's one half, limb 0 stays below 3,725·2^52, and so within a word. Column
    /// 9 is below 2^42.1, so 608 times it is still a low half.
    EDHS_INLINE void square() {
        Vector c[10] = {};
        EDHS_UNROLL
        for (unsigned j = 1; j < 4; ++j) {
            EDHS_UNROLL
            for (unsigned i = 0; i < j; ++i) add_product(c + i + j, v_[i], v_[j]);
        }
        EDHS_UNROLL
        for (unsigned k = 1; k < 7; ++k) c[k] += c[k];
        const Vector twice_top = v_[4] + v_[4];
        EDHS_UNROLL
        for (unsigned i = 0; i < 4; ++i) add_product(c + i + 4, v_[i], twice_top);
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) add_product(c + 2 * (4 - i), v_[4 - i], v_[4 - i]);

        add_low(c[4], c[9], Vector{} + 608);
        v_[4] = c[4];
        EDHS_UNROLL
        for (unsigned k = 0; k < 4; ++k) v_[k] = c[k] + multiplied<608>(c[k + 5]);
        carry();
    }

private:
    EDHS_INLINE static constexpr Word low_bits(unsigned count) { return (Word{1} << count) - 1; }

    EDHS_INLINE static void add_product(Vector* columns, Vector a, Vector b) {
        add_low(columns[0], a, b);
        add_high(columns[1], a, b);
    }

    /// The top limb's excess goes round first, so that the chain ends in the one limb that has room.
    EDHS_INLINE void carry() {
        add_low(v_[0], v_[4] >> 47, Vector{} + 19);
        v_[4] &= low_bits(47);
        EDHS_UNROLL
        for (unsigned i = 1; i < 5; ++i) v_[i] += v_[i - 1] >> 52;
    }

    Vector v_[5];
};

}  // namespace edhs::inline EDHS_ISA
