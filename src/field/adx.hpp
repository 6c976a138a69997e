// Four full words, multiplied with MULX and the two carry chains of ADX.
//
// Any 256-bit value is allowed anywhere, so the only magnitude is 1. A carry out of the top word is worth
// 2^256 ≡ 38, and the comment on each function shows that none is lost.
#pragma once

#include "field/element.hpp"

namespace edhs::inline EDHS_ISA {

struct Adx64 {
    using Limbs = U256;
    static constexpr unsigned kLanes = 1;
    static constexpr unsigned kLargestMagnitude = 1;
    static constexpr unsigned kProductMagnitude = 1;

    static constexpr unsigned sum_magnitude(unsigned, unsigned) { return 1; }
    static constexpr unsigned negated_magnitude(unsigned) { return 1; }
    static constexpr bool can_multiply(unsigned, unsigned) { return true; }
    static constexpr bool is_within(const Limbs&, unsigned) { return true; }

    /// If adding 38 for the carry wraps again, what is left is below 38, and the low word takes another 38.
    EDHS_INLINE static Limbs add(const Limbs& a, const Limbs& b) {
        Word r0 = a.w[0], r1 = a.w[1], r2 = a.w[2], r3 = a.w[3], t;
        asm("add %[b0], %[r0]; adc %[b1], %[r1]; adc %[b2], %[r2]; adc %[b3], %[r3]\n"
            "sbb %[t], %[t]; and $38, %k[t]\n"
            "add %[t], %[r0]; adc $0, %[r1]; adc $0, %[r2]; adc $0, %[r3]\n"
            "jnc 1f; add $38, %[r0]; 1:"
            : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [t] "=r"(t)
            : [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
            : "cc");
        return {{r0, r1, r2, r3}};
    }

    /// Likewise: after a second borrow the value is at least 2^256 − 38.
    template <unsigned>
    EDHS_INLINE static Limbs subtract(const Limbs& a, const Limbs& b) {
        Word r0 = a.w[0], r1 = a.w[1], r2 = a.w[2], r3 = a.w[3], t;
        asm("sub %[b0], %[r0]; sbb %[b1], %[r1]; sbb %[b2], %[r2]; sbb %[b3], %[r3]\n"
            "sbb %[t], %[t]; and $38, %k[t]\n"
            "sub %[t], %[r0]; sbb $0, %[r1]; sbb $0, %[r2]; sbb $0, %[r3]\n"
            "jnc 1f; sub $38, %[r0]; 1:"
            : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [t] "=r"(t)
            : [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
            : "cc");
        return {{r0, r1, r2, r3}};
    }

    EDHS_INLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        Word r0, r1, r2, r3, r4, t;
        asm("mulx %[b0], %[r0], %[r1]\n"
            "mulx %[b1], %[t], %[r2]; add %[t], %[r1]\n"
            "mulx %[b2], %[t], %[r3]; adc %[t], %[r2]\n"
            "mulx %[b3], %[t], %[r4]; adc %[t], %[r3]; adc $0, %[r4]"
            : [r0] "=&r"(r0), [r1] "=&r"(r1), [r2] "=&r"(r2), [r3] "=&r"(r3), [r4] "=&r"(r4), [t] "=&r"(t)
            : "d"(a.w[0]), [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
            : "cc");
        Word r5 = add_row(r1, r2, r3, r4, a.w[1], b);
        Word r6 = add_row(r2, r3, r4, r5, a.w[2], b);
        const Word r7 = add_row(r3, r4, r5, r6, a.w[3], b);
        return reduce(r0, r1, r2, r3, {{r4, r5, r6, r7}});
    }

    EDHS_INLINE static Limbs square(const Limbs& a) {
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
        return reduce(r0, r1, r2, r3, {{r4, r5, r6, r7}});
    }

    EDHS_INLINE static Limbs unpack(const Packed<1>& packed) { return packed.lane(0); }

    /// 2^256 < 3p, so two subtractions are enough.
    EDHS_INLINE static Packed<1> pack(Limbs a) {
        for (int i = 0; i < 2; ++i) {
            Limbs less = a;
            if (!less.subtract(kP25519)) a = less;
        }
        Packed<1> packed;
        packed.set_lane(0, a);
        return packed;
    }

private:
    /// Adds x·b to (r3 r2 r1 r0), and returns the fifth word. The sum is at most (2^256 − 1)·2^64, so it
    /// fits.
    EDHS_INLINE static Word add_row(Word& r0, Word& r1, Word& r2, Word& r3, Word x, const Limbs& b) {
        Word top, low, high;
        asm("xor %k[top], %k[top]\n"
            "mulx %[b0], %[lo], %[hi]; adcx %[lo], %[r0]; adox %[hi], %[r1]\n"
            "mulx %[b1], %[lo], %[hi]; adcx %[lo], %[r1]; adox %[hi], %[r2]\n"
            "mulx %[b2], %[lo], %[hi]; adcx %[lo], %[r2]; adox %[hi], %[r3]\n"
            "mulx %[b3], %[lo], %[hi]; adcx %[lo], %[r3]; adox %[hi], %[top]; adc $0, %[top]"
            : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3), [top] "=&r"(top),
              [lo] "=&r"(low), [hi] "=&r"(high)
            : "d"(x), [b0] "rm"(b.w[0]), [b1] "rm"(b.w[1]), [b2] "rm"(b.w[2]), [b3] "rm"(b.w[3])
            : "cc");
        return top;
    }

    /// low + 38·high leaves a fifth word of at most 38. If adding 38 times that wraps, less than 2^11 is
    /// left.
    EDHS_INLINE static Limbs reduce(Word r0, Word r1, Word r2, Word r3, const Limbs& high) {
        const Word top = 38 * add_row(r0, r1, r2, r3, 38, high);
        asm("add %[t], %[r0]; adc $0, %[r1]; adc $0, %[r2]; adc $0, %[r3]\n"
            "jnc 1f; add $38, %[r0]; 1:"
            : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3)
            : [t] "r"(top)
            : "cc");
        return {{r0, r1, r2, r3}};
    }
};

}  // namespace edhs::inline EDHS_ISA
