// The field of P-256, p = 2^256 − 2^224 + 2^192 + 2^96 − 1, in four words. An element x is held as
// x·2^256 mod p (Montgomery's form), always below p.
#pragma once

#include "field/packed.hpp"
#include "scalar/invert.hpp"

#if defined(__ADX__) && defined(__BMI2__)
#include "field/mulx.hpp"
#endif

namespace edhs::p256 {

inline constexpr U256 kPrime{{0xffffffffffffffff, 0x00000000ffffffff, 0, 0xffffffff00000001}};

/// 2^exponent mod p.
consteval U256 power_of_two(unsigned exponent) {
    U256 x{{1}};
    for (; exponent > 0; --exponent) {
        const U256 before = x;
        if (x.add(before) || x >= kPrime) x.subtract(kPrime);
    }
    return x;
}

/// The same on every instruction set, so tables are made of these.
struct Element {
    U256 residue;

    [[nodiscard]] EDHS_INLINE bool is_zero() const { return residue.is_zero(); }
};

inline constexpr Element kOne{power_of_two(256)};

/// For each lane, all ones or zero.
template <unsigned Lanes>
struct Signs {
    Word negative[Lanes];
};

inline namespace EDHS_ISA {

// Montgomery's reduction adds m·p to clear the lowest word m, and drops that word. As p ≡ −1 mod 2^96, this
// comes to adding m·2^32 to the next word and m·p[3] to the third after it. Four rounds divide the low half
// of a product by 2^256, leaving at most p; the high half, which is below p, is then added.
#if defined(__ADX__) && defined(__BMI2__)

/// a + b mod p, for a + b < 2p: the sum less p, unless that borrows.
EDHS_INLINE U256 add_modulo(const U256& a, const U256& b) {
    Word r0 = a.w[0], r1 = a.w[1], r2 = a.w[2], r3 = a.w[3], top = 0;
    asm("add %[b0], %[r0]; adc %[b1], %[r1]; adc %[b2], %[r2]; adc %[b3], %[r3]; adc $0, %[top]"
        : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [top] "+&r"(top)
        : [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
        : "cc");
    Word d0 = r0, d1 = r1, d2 = r2, d3 = r3;
    asm("sub $-1, %[d0]; sbb %[p1], %[d1]; sbb $0, %[d2]; sbb %[p3], %[d3]; sbb $0, %[top]\n"
        "cmovnc %[d0], %[r0]; cmovnc %[d1], %[r1]; cmovnc %[d2], %[r2]; cmovnc %[d3], %[r3]"
        : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [top] "+&r"(top), [d0] "+&r"(d0),
          [d1] "+&r"(d1), [d2] "+&r"(d2), [d3] "+&r"(d3)
        : [p1] "m"(kPrime.w[1]), [p3] "m"(kPrime.w[3])
        : "cc");
    return {{r0, r1, r2, r3}};
}

/// a − b mod p, for a and b below p: p is added under a mask that is all ones after a borrow.
EDHS_INLINE U256 subtract_modulo(const U256& a, const U256& b) {
    Word r0 = a.w[0], r1 = a.w[1], r2 = a.w[2], r3 = a.w[3], mask = 0;
    asm("sub %[b0], %[r0]; sbb %[b1], %[r1]; sbb %[b2], %[r2]; sbb %[b3], %[r3]; sbb $0, %[mask]"
        : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [mask] "+&r"(mask)
        : [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
        : "cc");
    asm("add %[p0], %[r0]; adc %[p1], %[r1]; adc $0, %[r2]; adc %[p3], %[r3]"
        : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3)
        : [p0] "r"(mask), [p1] "r"(mask >> 32), [p3] "r"(mask & kPrime.w[3])
        : "cc");
    return {{r0, r1, r2, r3}};
}

/// One round, which leaves the new top word in `m`.
EDHS_INLINE void reduce_word(Word& m, Word& r1, Word& r2, Word& r3) {
    Word low;
    asm("add %[shifted], %[r1]; adc %[spilt], %[r2]; mulx %[m], %[low], %[m]; adc %[low], %[r3]; adc $0, %[m]"
        : [m] "+&r"(m), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [low] "=r"(low)
        : "d"(kPrime.w[3]), [shifted] "r"(m << 32), [spilt] "r"(m >> 32)
        : "cc");
}

EDHS_INLINE U256 montgomery_reduce(const UInt<8>& product) {
    Word r0 = product.w[0], r1 = product.w[1], r2 = product.w[2], r3 = product.w[3];
    reduce_word(r0, r1, r2, r3);
    reduce_word(r1, r2, r3, r0);
    reduce_word(r2, r3, r0, r1);
    reduce_word(r3, r0, r1, r2);
    return add_modulo({{r0, r1, r2, r3}}, {{product.w[4], product.w[5], product.w[6], product.w[7]}});
}

/// a·b/2^256 mod p, for a and b below p.
EDHS_INLINE U256 montgomery_multiply(const U256& a, const U256& b) {
    return montgomery_reduce(mulx_product(a, b));
}

EDHS_INLINE U256 montgomery_square(const U256& a) { return montgomery_reduce(mulx_square(a)); }

#else

/// x + p if `condition`, else x, modulo 2^256. The condition is a coin toss, so this takes no branch.
EDHS_INLINE U256 add_prime_if(bool condition, const U256& x) {
    const Word mask = Word{0} - condition;
    return x + U256{{mask, mask >> 32, 0, mask & kPrime.w[3]}};
}

EDHS_INLINE U256 add_modulo(U256 a, const U256& b) {
    const bool carry = a.add(b);
    const bool borrow = a.subtract(kPrime);
    return add_prime_if(borrow != carry, a);
}

EDHS_INLINE U256 subtract_modulo(U256 a, const U256& b) {
    const bool borrow = a.subtract(b);
    return add_prime_if(borrow, a);
}

EDHS_INLINE U256 montgomery_reduce(const UInt<8>& product) {
    U256 low = product.words<4>();
    EDHS_UNROLL
    for (int round = 0; round < 4; ++round) {
        const Word m = low.w[0];
        const uint128 top = uint128{m} * kPrime.w[3];
        low = low.words<4, 1>() +
              U256{{m << 32, m >> 32, static_cast<Word>(top), static_cast<Word>(top >> 64)}};
    }
    return add_modulo(low, product.words<4, 4>());
}

EDHS_NOINLINE inline U256 montgomery_multiply(const U256& a, const U256& b) {
    return montgomery_reduce(multiply(a, b));
}

EDHS_INLINE U256 montgomery_square(const U256& a) { return montgomery_multiply(a, a); }

#endif

/// x/2 mod p: an odd x has p added first.
EDHS_INLINE U256 halve_modulo(U256 x) {
    const Word mask = Word{0} - (x.w[0] & 1);
    const Word top = x.add({{mask, mask >> 32, 0, mask & kPrime.w[3]}});
    return {{x.w[0] >> 1 | x.w[1] << 63, x.w[1] >> 1 | x.w[2] << 63, x.w[2] >> 1 | x.w[3] << 63,
             x.w[3] >> 1 | top << 63}};
}

EDHS_INLINE Element operator+(const Element& a, const Element& b) {
    return {add_modulo(a.residue, b.residue)};
}
EDHS_INLINE Element operator-(const Element& a, const Element& b) {
    return {subtract_modulo(a.residue, b.residue)};
}
EDHS_INLINE Element operator*(const Element& a, const Element& b) {
    return {montgomery_multiply(a.residue, b.residue)};
}
EDHS_INLINE Element square(const Element& a) { return {montgomery_square(a.residue)}; }
EDHS_INLINE Element half(const Element& a) { return {halve_modulo(a.residue)}; }

// What p256_lanes.hpp makes cheaper than it is here.
EDHS_INLINE Element carried(const Element& a) { return a; }
EDHS_INLINE Element product_less_product(const Element& a, const Element& b, const Element& c,
                                         const Element& d) {
    const Element taken = c * d;
    return a * b - taken;
}
EDHS_INLINE Element product_less_square(const Element& a, const Element& b, const Element& c) {
    const Element taken = square(c);
    return a * b - taken;
}

/// The sign is a coin toss, so this takes no branch.
EDHS_INLINE Element with_signs(const Element& a, const Signs<1>& signs) {
    const Element choices[2] = {a, Element{} - a};
    return choices[signs.negative[0] & 1];
}

/// The field with one lane, as batch_inverse.hpp describes it. The curve's formulas also need `gather` and
/// `scatter`, which move a value's lanes from and to `Element`s.
struct OneLane {
    static constexpr unsigned kLanes = 1;
    using Value = Element;

    EDHS_INLINE static Value keep(const Element& x) { return x; }
    EDHS_INLINE static Value gather(const Element* const (&sources)[1]) { return *sources[0]; }
    EDHS_INLINE static void scatter(const Element& x, Element* out) { *out = x; }

    /// From and to an integer below p.
    EDHS_NOINLINE static Element element(const U256& x) {
        constexpr Element kScale{power_of_two(512)};
        return Element{x} * kScale;
    }
    EDHS_NOINLINE static U256 integer(const Element& x) { return montgomery_reduce(x.residue.words<8>()); }

    static Value load(const Packed<1>& packed) { return element(packed.lane(0)); }
    static Packed<1> store(const Element& x) {
        Packed<1> packed;
        packed.set_lane(0, integer(x));
        return packed;
    }
    EDHS_INLINE static void keys(const Element& x, Word* out) { *out = x.residue.bits_at(32); }
    static U256 invert(const U256& x) { return invert_vartime(x, kPrime); }
};

}  // namespace EDHS_ISA
}  // namespace edhs::p256
