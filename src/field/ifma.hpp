// Four or eight elements in five vectors of 51-bit limbs, for AVX-512's 52×52-bit multiply-add.
//
// The instructions give the low and the high 52 bits of a product. Since limbs have 51, a high half counts
// twice in the next column. Products are returned without a carry: the one before the next multiplication
// then serves the additions in between as well.
#pragma once

#include <immintrin.h>

#include "field/lanes.hpp"
#include "field/radix.hpp"

namespace edhs::inline EDHS_ISA {

template <class Vector>
struct Ifma : Radix<Vector, 5> {
    using Base = Radix<Vector, 5>;
    using typename Base::Limbs;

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
        Vector once[10] = {}, twice[10] = {};
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            EDHS_UNROLL
            for (unsigned j = 0; j < 5; ++j) {
                add_low(once[i + j], a.v[i], b.v[j]);
                add_high(twice[i + j + 1], a.v[i], b.v[j]);
            }
        }
        return fold(once, twice);
    }

    EDHS_INLINE static Limbs square(const Limbs& a) {
        Vector once[10] = {}, twice[10] = {}, four_times[10] = {};
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            EDHS_UNROLL
            for (unsigned j = i; j < 5; ++j) {
                add_low((i == j ? once : twice)[i + j], a.v[i], a.v[j]);
                add_high((i == j ? twice : four_times)[i + j + 1], a.v[i], a.v[j]);
            }
        }
        EDHS_UNROLL
        for (unsigned k = 2; k < 9; ++k) twice[k] += four_times[k] + four_times[k];
        return fold(once, twice);
    }

    /// As Radix::carry, with a multiply-add for the top limb's excess, which has at most 13 bits.
    EDHS_INLINE static Limbs carry(const Limbs& a) {
        Limbs c = Base::carry(a);
        c.v[0] = a.v[0] & Base::mask(0);
        add_low(c.v[0], a.v[4] >> 51, Vector{} + 19);
        return c;
    }

    /// Takes the lanes of `b` whose bits are set in `Lanes`.
    template <int Lanes>
    EDHS_INLINE static Vector blend(Vector a, Vector b) {
        if constexpr (sizeof(Vector) == 32) {
            return Vector(_mm256_mask_blend_epi64(Lanes, __m256i(a), __m256i(b)));
        } else {
            return Vector(_mm512_mask_blend_epi64(Lanes, __m512i(a), __m512i(b)));
        }
    }

private:
    EDHS_INLINE static void add_low(Vector& sum, Vector a, Vector b) {
        if constexpr (sizeof(Vector) == 32) {
            sum = Vector(_mm256_madd52lo_epu64(__m256i(sum), __m256i(a), __m256i(b)));
        } else {
            sum = Vector(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
        }
    }

    EDHS_INLINE static void add_high(Vector& sum, Vector a, Vector b) {
        if constexpr (sizeof(Vector) == 32) {
            sum = Vector(_mm256_madd52hi_epu64(__m256i(sum), __m256i(a), __m256i(b)));
        } else {
            sum = Vector(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
        }
    }

    EDHS_INLINE static Limbs fold(const Vector (&once)[10], const Vector (&twice)[10]) {
        Limbs r;
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) {
            r.v[k] = once[k] + 2 * twice[k] + Base::times_19(once[k + 5] + 2 * twice[k + 5]);
        }
        return r;
    }
};

using Ifmax4 = Ifma<Words4>;
using Ifmax8 = Ifma<Words8>;

}  // namespace edhs::inline EDHS_ISA
