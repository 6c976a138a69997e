// The limbs of avx2.hpp, stored two to a 64-bit word: limb 2k in the low half and limb 2k + 1 in the high
// one.
//
// Multiplying must first take them apart, but everything else has half as many vectors to work on. That pays
// where lanes are shuffled between multiplications.
#pragma once

#include "field/avx2.hpp"

namespace edhs::inline EDHS_ISA {

struct Avx2Paired {
    using Loose = Avx2x4;
    using Lanes = Words4;
    using Limbs = Radix<Words4, 5>::Limbs;
    static constexpr unsigned kLanes = 4;
    static constexpr unsigned kLimbs = 5;
    static constexpr unsigned kProductMagnitude = 1;

    /// No low half overflows into a high one, so whole words can be added and subtracted.
    static constexpr unsigned kLargestMagnitude = 32;
    static_assert(Loose::bound(0, kLargestMagnitude) >> 32 == 0);

    static constexpr unsigned sum_magnitude(unsigned a, unsigned b) { return Loose::sum_magnitude(a, b); }
    static constexpr unsigned negated_magnitude(unsigned m) { return Loose::negated_magnitude(m); }
    static constexpr bool can_multiply(unsigned a, unsigned b) { return Loose::can_multiply(a, b); }
    static bool is_within(const Limbs& a, unsigned m) { return Loose::is_within(split(a), m); }

    EDHS_INLINE static Limbs add(const Limbs& a, const Limbs& b) { return Radix<Words4, 5>::add(a, b); }

    template <unsigned M>
    EDHS_INLINE static Limbs subtract(const Limbs& a, const Limbs& b) {
        Limbs difference;
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) {
            difference.v[k] = (a.v[k] + (Loose::bias<M>(2 * k) | Loose::bias<M>(2 * k + 1) << 32)) - b.v[k];
        }
        return difference;
    }

    /// As Radix::carry. A word's low half has its excess in bits 26 to 31, and its high half from bit 57.
    EDHS_INLINE static Limbs carry(const Limbs& a) {
        Limbs c;
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) {
            const Words4 from_below = k == 0 ? Loose::times_19(a.v[4] >> 57) : a.v[(k + 4) % 5] >> 57;
            const Words4 from_low_half = (a.v[k] << 6) & (Word{63} << 32);
            c.v[k] = (a.v[k] & (Loose::mask(0) | Loose::mask(1) << 32)) + from_low_half + from_below;
        }
        return c;
    }

    // The multiplier reads only the low half of a word, so the even limbs need no mask.
    EDHS_INLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        return join(Loose::multiply(split<false>(a), split<false>(b)));
    }
    EDHS_INLINE static Limbs square(const Limbs& a) { return join(Loose::square(split<false>(a))); }

    EDHS_INLINE static Limbs from_radix51(const Words4 (&limbs)[5]) {
        return join(Loose::from_radix51(limbs));
    }
    EDHS_INLINE static void to_radix51(const Limbs& a, Words4 (&limbs)[5]) {
        Loose::to_radix51(split(a), limbs);
    }
    EDHS_INLINE static Limbs from_words(const Packed<4>& packed) { return join(Loose::from_words(packed)); }
    static Packed<4> to_words(const Limbs& a) { return Loose::to_words(split(a)); }

    template <int Set>
    EDHS_INLINE static Words4 blend(Words4 a, Words4 b) {
        return Loose::blend<Set>(a, b);
    }

private:
    template <bool Masked = true>
    EDHS_INLINE static Loose::Limbs split(const Limbs& a) {
        Loose::Limbs loose;
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) {
            loose.v[2 * k] = Masked ? a.v[k] & 0xffffffff : a.v[k];
            loose.v[2 * k + 1] = a.v[k] >> 32;
        }
        return loose;
    }

    EDHS_INLINE static Limbs join(const Loose::Limbs& loose) {
        Limbs a;
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) a.v[k] = loose.v[2 * k] | loose.v[2 * k + 1] << 32;
        return a;
    }
};

}  // namespace edhs::inline EDHS_ISA
