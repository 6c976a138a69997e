// Four or eight elements in five vectors of 51-bit limbs, for AVX-512's 52×52-bit multiply-add.
//
// The instructions give the low and the high 52 bits of a product. Since limbs have 51, a high half counts
// twice in the next column. Products are returned without a carry: the one before the next multiplication
// then serves the additions in between as well.
#pragma once

#include "field/ifma52.hpp"
#include "field/lanes.hpp"
#include "field/radix.hpp"

namespace edhs::inline EDHS_ISA {

/// `Waits` is for work in which each product waits for the one before, as one point's does.
template <class Vector, bool Waits>
struct Ifma : Radix<Vector, 5> {
    using Base = Radix<Vector, 5>;
    using typename Base::Limbs;
    /// For lanes that are left over: some processors run half of a vector in half the time.
    using Half = Ifma<Words4, false>;

    /// For a long run of squarings, where there is other work to hide its longer chain of carries.
    using Squarer = std::conditional_t<Waits, void, Ifma52<Vector>>;

    /// A point of parallel_group.hpp and its products fit the 32 registers.
    static constexpr bool kFitsRegisters = true;

    static constexpr bool can_multiply(unsigned a, unsigned b) {
        return Base::bound(0, a) >> 52 == 0 && Base::bound(0, b) >> 52 == 0;
    }

    /// Limb 0 is the largest: one low half, and 19 times column 5 with its four low and five high halves.
    static constexpr unsigned kProductMagnitude = [] {
        const Word low = Word{1} << 52;
        const auto high = static_cast<Word>(uint128{Base::bound(0, 1)} * Base::bound(0, 1) >> 52);
        return static_cast<unsigned>((low + 19 * (4 * low + 5 * 2 * high)) / Base::bound(0, 1) + 1);
    }();

    EDHS_INLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        return fold([&](unsigned k, unsigned i, unsigned times, Vector& sum) __attribute__((always_inline)) {
            if (times == 1 && k - i < 5) add_low(sum, a.v[i], b.v[k - i]);
            if (times == 2 && k - 1 - i < 5) add_high(sum, a.v[i], b.v[k - 1 - i]);
        });
    }

    /// A product of two different limbs counts twice as often.
    EDHS_INLINE static Limbs square(const Limbs& a) {
        return fold([&](unsigned k, unsigned i, unsigned times, Vector& sum) __attribute__((always_inline)) {
            const unsigned low = k - i, high = k - 1 - i;
            if (i <= low && low < 5 && times == (i == low ? 1 : 2)) add_low(sum, a.v[i], a.v[low]);
            if (i <= high && high < 5 && times == (i == high ? 2 : 4)) add_high(sum, a.v[i], a.v[high]);
        });
    }

    /// As Radix::carry, with a multiply-add for the top limb's excess, which has at most 13 bits.
    EDHS_INLINE static Limbs carry(const Limbs& a) {
        Limbs c = Base::carry(a);
        c.v[0] = a.v[0] & Base::mask(0);
        add_low(c.v[0], a.v[4] >> 51, Vector{} + 19);
        return c;
    }

    /// Takes the lanes of `b` whose bits are in `Set`.
    template <int Set>
    EDHS_INLINE static Vector blend(Vector a, Vector b) {
        if constexpr (sizeof(Vector) == 32) {
            return Vector(_mm256_mask_blend_epi64(Set, __m256i(a), __m256i(b)));
        } else {
            return Vector(_mm512_mask_blend_epi64(Set, __m512i(a), __m512i(b)));
        }
    }

private:
    EDHS_INLINE static Vector times_19(Vector x) { return Waits ? Base::times_19(x) : multiplied<19>(x); }

    /// add_term(k, i, times, sum) adds to `sum` what limb i gives to column k of a product, if that counts
    /// `times` times there. A column is summed by Horner's rule in those weights.
    EDHS_INLINE static Limbs fold(const auto& add_term) {
        Limbs r;
        if constexpr (!Waits) {
            // With other work to overlap, a column is one long chain, which
            // takes the fewest instructions. The ten advance in turn, or they would clog the scheduler.
            Limbs low{}, high{};
            advance<4>(low, high, add_term);
            advance<2>(low, high, add_term);
            advance<1>(low, high, add_term);
            EDHS_UNROLL
            for (unsigned k = 0; k < 5; ++k) r.v[k] = low.v[k] + times_19(high.v[k]);
        } else {
            // Here a column is three short chains, and those with the most
            // still to do come first.
            EDHS_UNROLL
            for (unsigned k = 0; k < 5; ++k) r.v[k] = times_19(short_chains(k + 5, add_term));
            EDHS_UNROLL
            for (unsigned k = 0; k < 5; ++k) r.v[4 - k] += short_chains(4 - k, add_term);
        }
        return r;
    }

    /// One step of Horner's rule in columns 0 to 4 and 5 to 9.
    template <unsigned Times>
    EDHS_INLINE static void advance(Limbs& low, Limbs& high, const auto& add_term) {
        const auto half = [&](Limbs & columns, unsigned first) __attribute__((always_inline)) {
            columns = Base::add(columns, columns);
            EDHS_UNROLL
            for (unsigned n = 0; n < 25; ++n) add_term(first + n % 5, n / 5, Times, columns.v[n % 5]);
        };
        half(high, 5);
        half(low, 0);
    }

    EDHS_INLINE static Vector short_chains(unsigned k, const auto& add_term) {
        Vector sum{};
        EDHS_UNROLL
        for (unsigned times = 4; times > 0; times /= 2) {
            Vector part{};
            EDHS_UNROLL
            for (unsigned i = 0; i < 5; ++i) add_term(k, i, times, part);
            sum = sum + sum + part;
        }
        return sum;
    }
};

using Ifmax4 = Ifma<Words4, true>;
using Ifmax8 = Ifma<Words8, false>;

}  // namespace edhs::inline EDHS_ISA
