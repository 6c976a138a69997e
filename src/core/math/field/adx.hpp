// Four full words, multiplied with MULX and the two carry chains of ADX.
//
// Any 256-bit value is allowed anywhere, so the only magnitude is 1. A carry out of the top word is worth
// 2^256 ≡ 38, and the comment on each function shows that none is lost.
#pragma once

#include "field/element.hpp"
#include "field/mulx.hpp"
#include "field/stored.hpp"

namespace edhs::inline EDHS_ISA {

struct Adx64 {
    using Lanes = Word;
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

    EDHS_INLINE static Limbs multiply(const Limbs& a, const Limbs& b) { return reduce(mulx_product(a, b)); }
    EDHS_INLINE static Limbs square(const Limbs& a) { return reduce(mulx_square(a)); }

    EDHS_INLINE static Limbs from_words(const Packed<1>& packed) { return packed.lane(0); }

    /// 2^256 < 3p, so two subtractions are enough.
    EDHS_INLINE static Packed<1> to_words(Limbs a) {
        for (int i = 0; i < 2; ++i) {
            Limbs less = a;
            if (!less.subtract(kP25519)) a = less;
        }
        Packed<1> packed;
        packed.set_lane(0, a);
        return packed;
    }

    EDHS_INLINE static Limbs from_radix51(const Word (&limbs)[5]) {
        return Stored<1>{{limbs[0], limbs[1], limbs[2], limbs[3], limbs[4]}}.element(0);
    }

    EDHS_INLINE static void to_radix51(const Limbs& a, Word (&limbs)[5]) {
        Stored<1> stored;
        stored.set_element(0, to_words(a).lane(0));
        std::memcpy(limbs, stored.w, sizeof limbs);
    }

private:
    /// low + 38·high leaves a fifth word of at most 38. If adding 38 times that wraps, less than 2^11 is
    /// left.
    EDHS_INLINE static Limbs reduce(const UInt<8>& x) {
        Word r0 = x.w[0], r1 = x.w[1], r2 = x.w[2], r3 = x.w[3];
        const Word top = 38 * mulx_add_row(r0, r1, r2, r3, 38, {{x.w[4], x.w[5], x.w[6], x.w[7]}});
        asm("add %[t], %[r0]; adc $0, %[r1]; adc $0, %[r2]; adc $0, %[r3]\n"
            "jnc 1f; add $38, %[r0]; 1:"
            : [r0] "+&r"(r0), [r1] "+&r"(r1), [r2] "+&r"(r2), [r3] "+&r"(r3)
            : [t] "r"(top)
            : "cc");
        return {{r0, r1, r2, r3}};
    }
};

}  // namespace edhs::inline EDHS_ISA
