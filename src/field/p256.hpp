// The field of P-256, p = 2^256 − 2^224 + 2^192 + 2^96 − 1, in four words. An element x is held as
// x·2^256 mod p (Montgomery's form), always below p.
#pragma once

#include "base/uint.hpp"

namespace edhs::p256 {

inline constexpr U256 kPrime{{0xffffffffffffffff, 0x00000000ffffffff, 0, 0xffffffff00000001}};

inline namespace EDHS_ISA {

/// x + p if `condition`, else x, modulo 2^256. The condition is a coin toss, so this takes no branch.
EDHS_INLINE U256 add_prime_if(bool condition, const U256& x) {
    const Word mask = Word{0} - condition;
    return x + U256{{mask, mask >> 32, 0, mask & kPrime.w[3]}};
}

/// a + b mod p, for a + b < 2p.
EDHS_INLINE U256 add_modulo(U256 a, const U256& b) {
    const bool carry = a.add(b);
    const bool borrow = a.subtract(kPrime);
    return add_prime_if(borrow != carry, a);
}

// Montgomery's reduction adds m·p to clear the lowest word m, and drops that word. As p ≡ −1 mod 2^96, this
// comes to adding m·2^32 to the next word and m·p[3] to the third after it. Four rounds divide the low half
// of a product by 2^256, leaving at most p; the high half, below p, is then added.
#if defined(__ADX__) && defined(__BMI2__)

// clang-format off
#define EDHS_P256_ROW(offset, t0, t1, t2, t3, t4)                                      \
    "movq " #offset "(%[b]), %%rdx; xorl %k[" #t4 "], %k[" #t4 "];"                    \
    "mulx   (%[a]), %[lo], %[hi]; adcx %[lo], %[" #t0 "]; adox %[hi], %[" #t1 "];"     \
    "mulx  8(%[a]), %[lo], %[hi]; adcx %[lo], %[" #t1 "]; adox %[hi], %[" #t2 "];"     \
    "mulx 16(%[a]), %[lo], %[hi]; adcx %[lo], %[" #t2 "]; adox %[hi], %[" #t3 "];"     \
    "mulx 24(%[a]), %[lo], %[hi]; adcx %[lo], %[" #t3 "]; adox %[hi], %[" #t4 "];"     \
    "adcq $0, %[" #t4 "];"
#define EDHS_P256_DIAGONAL(offset, t0, t1)                                             \
    "movq " #offset "(%[a]), %%rdx; mulx %%rdx, %[lo], %[hi];"                         \
    "adcx %[" #t0 "], %[" #t0 "]; adox %[lo], %[" #t0 "];"                             \
    "adcx %[" #t1 "], %[" #t1 "]; adox %[hi], %[" #t1 "];"
#define EDHS_P256_ROUND(t0, t1, t2, t3)                                                \
    "movq %[" #t0 "], %[lo]; movq %[" #t0 "], %[hi]; shlq $32, %[lo]; shrq $32, %[hi];" \
    "addq %[lo], %[" #t1 "]; adcq %[hi], %[" #t2 "];"                                  \
    "mulx %[" #t0 "], %[lo], %[" #t0 "]; adcq %[lo], %[" #t3 "]; adcq $0, %[" #t0 "];"
// The sum is kept if subtracting p from it borrows.
#define EDHS_P256_REDUCE                                                               \
    "movabsq $0xffffffff00000001, %%rdx;"                                              \
    EDHS_P256_ROUND(t0, t1, t2, t3) EDHS_P256_ROUND(t1, t2, t3, t0)                    \
    EDHS_P256_ROUND(t2, t3, t0, t1) EDHS_P256_ROUND(t3, t0, t1, t2)                    \
    "movl $0xffffffff, %k[lo]; xorl %k[hi], %k[hi];"                                   \
    "addq %[t4], %[t0]; adcq %[t5], %[t1]; adcq %[t6], %[t2]; adcq %[t7], %[t3]; adcq $0, %[hi];" \
    "movq %[t0], %[t4]; movq %[t1], %[t5]; movq %[t2], %[t6]; movq %[t3], %[t7];"      \
    "subq $-1, %[t4]; sbbq %[lo], %[t5]; sbbq $0, %[t6]; sbbq %%rdx, %[t7]; sbbq $0, %[hi];" \
    "cmovncq %[t4], %[t0]; cmovncq %[t5], %[t1]; cmovncq %[t6], %[t2]; cmovncq %[t7], %[t3];"
#define EDHS_P256_OUTPUTS                                                              \
    [t0] "=&r"(t0), [t1] "=&r"(t1), [t2] "=&r"(t2), [t3] "=&r"(t3), [t4] "=&r"(t4),    \
    [t5] "=&r"(t5), [t6] "=&r"(t6), [t7] "=&r"(t7), [lo] "=&r"(lo), [hi] "=&r"(hi)

/// a·b/2^256 mod p, for a and b below p.
EDHS_INLINE U256 montgomery_multiply(const U256& a, const U256& b) {
    Word t0, t1, t2, t3, t4, t5, t6, t7, lo, hi;
    __asm__("movq (%[b]), %%rdx; mulx (%[a]), %[t0], %[t1];"
            "mulx  8(%[a]), %[lo], %[t2]; addq %[lo], %[t1];"
            "mulx 16(%[a]), %[lo], %[t3]; adcq %[lo], %[t2];"
            "mulx 24(%[a]), %[lo], %[t4]; adcq %[lo], %[t3]; adcq $0, %[t4];"
            EDHS_P256_ROW(8, t1, t2, t3, t4, t5)
            EDHS_P256_ROW(16, t2, t3, t4, t5, t6)
            EDHS_P256_ROW(24, t3, t4, t5, t6, t7)
            EDHS_P256_REDUCE
            : EDHS_P256_OUTPUTS : [a] "r"(a.w), [b] "r"(b.w) : "rdx", "cc", "memory");
    return {{t0, t1, t2, t3}};
}

/// The six products of different words, then twice their sum plus the four squares.
EDHS_INLINE U256 montgomery_square(const U256& a) {
    Word t0, t1, t2, t3, t4, t5, t6, t7, lo, hi;
    __asm__("movq (%[a]), %%rdx; mulx 8(%[a]), %[t1], %[t2];"
            "mulx 16(%[a]), %[lo], %[t3]; addq %[lo], %[t2];"
            "mulx 24(%[a]), %[lo], %[t4]; adcq %[lo], %[t3];"
            "movq 24(%[a]), %%rdx;"
            "mulx  8(%[a]), %[lo], %[t5]; adcq %[lo], %[t4];"
            "mulx 16(%[a]), %[lo], %[t6]; adcq %[lo], %[t5]; adcq $0, %[t6];"
            "movq 8(%[a]), %%rdx; mulx 16(%[a]), %[lo], %[hi];"
            "addq %[lo], %[t3]; adcq %[hi], %[t4]; adcq $0, %[t5]; adcq $0, %[t6];"
            "xorl %k[t0], %k[t0]; xorl %k[t7], %k[t7];"
            EDHS_P256_DIAGONAL(0, t0, t1) EDHS_P256_DIAGONAL(8, t2, t3)
            EDHS_P256_DIAGONAL(16, t4, t5) EDHS_P256_DIAGONAL(24, t6, t7)
            EDHS_P256_REDUCE
            : EDHS_P256_OUTPUTS : [a] "r"(a.w) : "rdx", "cc", "memory");
    return {{t0, t1, t2, t3}};
}
// clang-format on

#undef EDHS_P256_ROW
#undef EDHS_P256_DIAGONAL
#undef EDHS_P256_ROUND
#undef EDHS_P256_REDUCE
#undef EDHS_P256_OUTPUTS

#else

/// a·b/2^256 mod p, for a and b below p.
inline U256 montgomery_multiply(const U256& a, const U256& b) {
    const UInt<8> product = multiply(a, b);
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

inline U256 montgomery_square(const U256& a) { return montgomery_multiply(a, a); }

#endif

struct Element {
    U256 residue;

    /// From and to an integer below p.
    static Element from(const U256& x) {
        constexpr U256 kTwoTo512{{0x0000000000000003, 0xfffffffbffffffff, 0xfffffffffffffffe, 0x4fffffffd}};
        return {montgomery_multiply(x, kTwoTo512)};
    }
    [[nodiscard]] U256 integer() const { return montgomery_multiply(residue, U256{{1}}); }

    [[nodiscard]] bool is_zero() const { return residue.is_zero(); }
    friend bool operator==(const Element&, const Element&) = default;

    EDHS_INLINE friend Element operator+(const Element& a, const Element& b) {
        return {add_modulo(a.residue, b.residue)};
    }
    EDHS_INLINE friend Element operator-(Element a, const Element& b) {
        const bool borrow = a.residue.subtract(b.residue);
        return {add_prime_if(borrow, a.residue)};
    }
    EDHS_INLINE friend Element operator*(const Element& a, const Element& b) {
        return {montgomery_multiply(a.residue, b.residue)};
    }
    EDHS_INLINE friend Element square(const Element& a) { return {montgomery_square(a.residue)}; }
};

}  // namespace EDHS_ISA
}  // namespace edhs::p256
