// Whole products of four words, with MULX and the two carry chains of ADX.
#pragma once

#include "base/uint.hpp"

namespace edhs::inline EDHS_ISA {

/// Adds x·b to (r3 r2 r1 r0), and returns the fifth word. The sum is at most (2^256 − 1)·2^64, so it
/// fits.
EDHS_INLINE Word mulx_add_row(Word& r0, Word& r1, Word& r2, Word& r3, Word x, const U256& b) {
    Word top, low, high;
    asm("xor %k[top], %k[top]\n"
        "mulx %[b0], %[lo], %[hi]; adcx %[lo], %[r0]; adox %[hi], %[r1]\n"
        "mulx %[b1], %[lo], %[hi]; adcx %[lo], %[r1]; adox %[hi], %[r2]\n"
        "mulx %[b2], %[lo], %[hi]; adcx %[lo], %[r2]; adox %[hi], %[r3]\n"
        "mulx %[b3], %[lo], %[hi]; adcx %[lo], %[r3]; adox %[hi], %[top]; adc $0, %[top]"
        : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [top] "=&r"(top), [lo] "=&r"(low),
          [hi] "=&r"(high)
        : "d"(x), [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
        : "cc");
    return top;
}

EDHS_INLINE UInt<8> mulx_product(const U256& a, const U256& b) {
    Word r0, r1, r2, r3, r4, t;
    asm("mulx %[b0], %[r0], %[r1]\n"
        "mulx %[b1], %[t], %[r2]; add %[t], %[r1]\n"
        "mulx %[b2], %[t], %[r3]; adc %[t], %[r2]\n"
        "mulx %[b3], %[t], %[r4]; adc %[t], %[r3]; adc $0, %[r4]"
        : [r0] "=&r"(r0), [r1] "=&r"(r1), [r2] "=&r"(r2), [r3] "=&r"(r3), [r4] "=&r"(r4), [t] "=&r"(t)
        : "d"(a.w[0]), [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
        : "cc");
    Word r5 = mulx_add_row(r1, r2, r3, r4, a.w[1], b);
    Word r6 = mulx_add_row(r2, r3, r4, r5, a.w[2], b);
    const Word r7 = mulx_add_row(r3, r4, r5, r6, a.w[3], b);
    return {{r0, r1, r2, r3, r4, r5, r6, r7}};
}

EDHS_INLINE UInt<8> mulx_square(const U256& a) {
    // The six products a_i·a_j with i < j, which sum to less than 2^448.
    Word r0, r1, r2, r3, r4, r5, r6, r7, low, high;
    asm("mulx %[a1], %[r1], %[r2]\n"
        "mulx %[a2], %[t], %[r3]; add %[t], %[r2]\n"
        "mulx %[a3], %[t], %[r4]; adc %[t], %[r3]; adc $0, %[r4]"
        : [r1] "=&r"(r1), [r2] "=&r"(r2), [r3] "=&r"(r3), [r4] "=&r"(r4), [t] "=&r"(low)
        : "d"(a.w[0]), [a1] "rm"(a.w[1]), [a2] "rm"(a.w[2]), [a3] "rm"(a.w[3])
        : "cc");
    asm("xor %k[r5], %k[r5]\n"
        "mulx %[a2], %[lo], %[hi]; adcx %[lo], %[r3]; adox %[hi], %[r4]\n"
        "mulx %[a3], %[lo], %[hi]; adcx %[lo], %[r4]; adox %[hi], %[r5]; adc $0, %[r5]"
        : [r3] "+&r"(r3), [r4] "+&r"(r4), [r5] "=&r"(r5), [lo] "=&r"(low), [hi] "=&r"(high)
        : "d"(a.w[1]), [a2] "rm"(a.w[2]), [a3] "rm"(a.w[3])
        : "cc");
    asm("mulx %[a3], %[lo], %[r6]; add %[lo], %[r5]; adc $0, %[r6]"
        : [r5] "+&r"(r5), [r6] "=&r"(r6), [lo] "=&r"(low)
        : "d"(a.w[2]), [a3] "rm"(a.w[3])
        : "cc");
    // One carry chain doubles them while the other adds the four squares.
    Word index = a.w[0];
    asm("xor %k[r7], %k[r7]\n"
        "mulx %%rdx, %[r0], %[hi]; adcx %[r1], %[r1]; adox %[hi], %[r1]\n"
        "mov %[a1], %%rdx; mulx %%rdx, %%rdx, %[hi]\n"
        "adcx %[r2], %[r2]; adox %%rdx, %[r2]; adcx %[r3], %[r3]; adox %[hi], %[r3]\n"
        "mov %[a2], %%rdx; mulx %%rdx, %%rdx, %[hi]\n"
        "adcx %[r4], %[r4]; adox %%rdx, %[r4]; adcx %[r5], %[r5]; adox %[hi], %[r5]\n"
        "mov %[a3], %%rdx; mulx %%rdx, %%rdx, %[hi]\n"
        "adcx %[r6], %[r6]; adox %%rdx, %[r6]; adcx %[r7], %[r7]; adox %[hi], %[r7]"
        : [r0] "=&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [r4] "+&r"(r4), [r5] "+&r"(r5),
          [r6] "+&r"(r6), [r7] "=&r"(r7), [hi] "=&r"(high), "+&d"(index)
        : [a1] "rm"(a.w[1]), [a2] "rm"(a.w[2]), [a3] "rm"(a.w[3])
        : "cc");
    return {{r0, r1, r2, r3, r4, r5, r6, r7}};
}

}  // namespace edhs::inline EDHS_ISA
