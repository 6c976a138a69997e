// Eight elements of P-256's field in five vectors of 52-bit limbs, for AVX-512's multiply-add. An element x
// is held as a number congruent to x·2^260, not reduced: an Element8<M> is below M·p, and its limbs are
// carried.
#pragma once

#include <immintrin.h>

#include "field/lanes.hpp"
#include "field/p256.hpp"

namespace edhs::p256::inline EDHS_ISA {

using Limb8 = std::int64_t __attribute__((vector_size(64)));

inline constexpr std::int64_t kLimbMask = (std::int64_t{1} << 52) - 1;
/// p, with −1 for its lowest limb, so that each of the others is one run of bits.
inline constexpr std::int64_t kPrimeLimbs[] = {-1, std::int64_t{1} << 44, 0, std::int64_t{1} << 36,
                                               0xffffffff0000};

template <unsigned M>
struct Element8 {
    static_assert(M <= 16, "the top limb would not fit 52 bits");
    Limb8 v[5];
};

/// For limbs of either sign whose value is from 0 to M·p.
template <unsigned M>
EDHS_INLINE Element8<M> carry_limbs(const Limb8* limbs) {
    Element8<M> r;
    Limb8 sum = limbs[0];
    EDHS_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        r.v[i] = sum & kLimbMask;
        sum = limbs[i + 1] + (sum >> 52);
    }
    r.v[4] = sum;
    return r;
}

template <unsigned A, unsigned B>
EDHS_INLINE Element8<A + B> operator+(Element8<A> a, const Element8<B>& b) {
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) a.v[i] += b.v[i];
    return carry_limbs<A + B>(a.v);
}

template <unsigned A, unsigned B>
EDHS_INLINE Element8<A + B> operator-(Element8<A> a, const Element8<B>& b) {
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) a.v[i] += B * kPrimeLimbs[i] - b.v[i];
    return carry_limbs<A + B>(a.v);
}

/// Adds a·b to two columns. Only the low 52 bits of a and b count.
EDHS_INLINE void add_product(Limb8* columns, Limb8 a, Limb8 b) {
    columns[0] = Limb8(_mm512_madd52lo_epu64(__m512i(columns[0]), __m512i(a), __m512i(b)));
    columns[1] = Limb8(_mm512_madd52hi_epu64(__m512i(columns[1]), __m512i(a), __m512i(b)));
}

/// Montgomery's reduction. Each round adds m·p, where m is the low 52 bits of a column, and p's limb of −1
/// clears just those. A product below 16p² < 2^260·p leaves less than 2p.
EDHS_INLINE Element8<2> reduce_columns(Limb8 (&columns)[10]) {
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) {
        const Limb8 m = columns[i];
        add_product(columns + i + 1, m, Limb8{} + kPrimeLimbs[1]);
        add_product(columns + i + 3, m, Limb8{} + kPrimeLimbs[3]);
        add_product(columns + i + 4, m, Limb8{} + kPrimeLimbs[4]);
        columns[i + 1] += m >> 52;
    }
    return carry_limbs<2>(columns + 5);
}

template <unsigned A, unsigned B>
EDHS_INLINE Element8<2> operator*(const Element8<A>& a, const Element8<B>& b) {
    static_assert(A * B <= 16);
    Limb8 columns[10] = {};
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) {
        EDHS_UNROLL
        for (unsigned j = 0; j < 5; ++j) add_product(columns + i + j, a.v[i], b.v[j]);
    }
    return reduce_columns(columns);
}

template <unsigned M>
EDHS_INLINE Element8<2> square(const Element8<M>& a) {
    static_assert(M * M <= 16);
    Limb8 columns[10] = {};
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) {
        EDHS_UNROLL
        for (unsigned j = i + 1; j < 5; ++j) add_product(columns + i + j, a.v[i], a.v[j]);
    }
    EDHS_UNROLL
    for (unsigned k = 1; k < 9; ++k) columns[k] += columns[k];
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) add_product(columns + 2 * i, a.v[i], a.v[i]);
    return reduce_columns(columns);
}

/// The same value below p. With q the bits from 2^256 up, a lies between q·p and (q + 2)·p.
template <unsigned M>
EDHS_INLINE Element8<1> canonical(const Element8<M>& a) {
    Limb8 quotient = (a.v[4] >> 48) + 1, sign{};
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) sign = (sign + a.v[i] - quotient * kPrimeLimbs[i]) >> 52;
    quotient += sign;
    Limb8 limbs[5];
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) limbs[i] = a.v[i] - quotient * kPrimeLimbs[i];
    return carry_limbs<1>(limbs);
}

/// Word `i` of the number held.
EDHS_INLINE Limb8 word_of(const Element8<1>& a, unsigned i) {
    return a.v[i] >> (12 * i) | Limb8(Words8(a.v[i + 1]) << (52 - 12 * i));
}

/// From and to integers below p.
inline Element8<2> from_integers(const Packed<8>& integers) {
    constexpr U256 kTwoTo520{
        {0x0000000000000300, 0xfffffbffffffff00, 0xfffffffffffffeff, 0x000004fffffffdff}};
    Words8 rows[5] = {};
    std::memcpy(rows, integers.rows, sizeof integers.rows);
    Element8<1> plain, scale;
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) {
        const Words8 bits = i == 0 ? rows[0] : rows[i - 1] >> (64 - 12 * i) | rows[i] << (12 * i);
        plain.v[i] = Limb8(bits) & kLimbMask;
        scale.v[i] = Limb8(Words8{} + kTwoTo520.bits_at(52 * i)) & kLimbMask;
    }
    return plain * scale;
}

template <unsigned M>
Packed<8> to_integers(const Element8<M>& a) {
    const Element8<1> plain = canonical(a * Element8<1>{{Limb8{} + 1}});
    Packed<8> integers;
    EDHS_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        const Limb8 row = word_of(plain, i);
        std::memcpy(integers.rows[i], &row, sizeof row);
    }
    return integers;
}

}  // namespace edhs::p256::inline EDHS_ISA
