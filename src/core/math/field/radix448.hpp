// Elements modulo p = 2^448 − 2^224 − 1, as representations for the Fe<R, M> of element.hpp.
//
// With φ = 2^224, p = φ² − φ − 1. A carry out of the top is worth φ + 1, and so goes to the lowest limb of
// each half.
#pragma once

#include "field/element.hpp"
#include "field/packed448.hpp"
#include "field/radix.hpp"

namespace edhs::inline EDHS_ISA {

/// 448 bits in N limbs, which are equal unless the last of each half must be shorter. `Limb` is a word or a
/// vector of words, and `Column` holds a sum of their products.
template <class Limb, class Column, unsigned N>
struct Radix448 {
    using Lanes = Limb;
    static constexpr unsigned kLanes = sizeof(Limb) / sizeof(Word);  // NOLINT(bugprone-sizeof-expression)
    static constexpr unsigned kLimbs = N;
    static constexpr unsigned kHalf = N / 2;
    static constexpr unsigned kWidth = (448 + N - 1) / N;
    static constexpr unsigned kLargestMagnitude = 32;
    static constexpr unsigned kProductMagnitude = 1;

    using Limbs = typename Radix<Limb, N>::Limbs;

    EDHS_INLINE static constexpr unsigned start(unsigned i) { return i / kHalf * 224 + i % kHalf * kWidth; }
    EDHS_INLINE static constexpr unsigned width(unsigned i) { return start(i + 1) - start(i); }
    EDHS_INLINE static constexpr Word mask(unsigned i) { return (Word{1} << width(i)) - 1; }

    /// The largest limb i at magnitude m. The extra 1/64 is room for a carry.
    static constexpr Word bound(unsigned i, unsigned m) { return m * (Word{65} << (width(i) - 6)); }

    static constexpr unsigned sum_magnitude(unsigned a, unsigned b) { return a + b; }
    static constexpr unsigned negated_magnitude(unsigned m) { return m + 1; }

    /// A factor's two halves are added, and for a square doubled as well; that must fit the multiplier. The
    /// largest column of `reduce`, the first of the high half, has 3 + 5·(N/2 − 1) products; one more makes
    /// room for a carry.
    static constexpr bool can_multiply(unsigned a, unsigned b) {
        constexpr unsigned kColumnBits = 8 * sizeof(Column) / kLanes;
        constexpr uint128 kLargestColumn = ~uint128{0} >> (128 - kColumnBits);
        return (uint128{4} * bound(0, a > b ? a : b)) >> (kColumnBits / 2) == 0 &&
               uint128{bound(0, a)} * bound(0, b) <= kLargestColumn / (5 * kHalf - 1);
    }

    static bool is_within(const Limbs& a, unsigned m) {
        Word words[N * kLanes];
        std::memcpy(words, a.v, sizeof words);
        bool within = true;
        for (unsigned i = 0; i < N * kLanes; ++i) within = within && words[i] <= bound(i / kLanes, m);
        return within;
    }

    EDHS_INLINE static Limbs add(const Limbs& a, const Limbs& b) { return Radix<Limb, N>::add(a, b); }

    /// For b of magnitude M, which no limb of (M + 1)·p is below.
    template <unsigned M>
    EDHS_INLINE static Limbs subtract(Limbs a, const Limbs& b) {
        static_assert((M + 1) * (mask(N - 1) - 1) >= bound(N - 1, M));
        EDHS_UNROLL
        for (unsigned i = 0; i < N; ++i) a.v[i] += (M + 1) * (mask(i) - (i == kHalf ? 1 : 0)) - b.v[i];
        return a;
    }

    /// Any magnitude to 1. Every limb hands on its excess at the same time, so there is no chain.
    EDHS_INLINE static Limbs carry(const Limbs& a) {
        static_assert(mask(N - 1) + 2 * (bound(0, kLargestMagnitude) >> kWidth) <= bound(N - 1, 1));
        Limbs c;
        EDHS_UNROLL
        for (unsigned i = 0; i < N; ++i)
            c.v[i] = (a.v[i] & mask(i)) + (a.v[(i + N - 1) % N] >> width(i + N - 1));
        c.v[kHalf] += a.v[N - 1] >> width(N - 1);
        return c;
    }

    EDHS_INLINE static Limbs from_words(const Packed448<kLanes>& packed) {
        Limbs a;
        EDHS_UNROLL
        for (unsigned i = 0; i < N; ++i) {
            const unsigned row = start(i) / 56, shift = start(i) % 56;
            Limb own, next{};
            std::memcpy(&own, packed.rows[row], sizeof own);
            if (shift + width(i) > 56) std::memcpy(&next, packed.rows[row + 1], sizeof next);
            a.v[i] = (own >> shift | next << (56 - shift)) & mask(i);
        }
        return a;
    }

    /// At magnitude 1 a value x is below 2p, so x mod p = x + q·(φ + 1) − q·φ² with q = ⌊(x + φ + 1) / φ²⌋.
    static Packed448<kLanes> to_words(const Limbs& a) {
        Limb q{};
        for (unsigned i = 0; i < N; ++i) q = (a.v[i] + q + Word{i % kHalf == 0}) >> width(i);

        Limb rows[8] = {};
        Limb excess{};
        for (unsigned i = 0; i < N; ++i) {
            const Limb sum = a.v[i] + excess + (i % kHalf == 0 ? q : Limb{}), limb = sum & mask(i);
            excess = sum >> width(i);
            const unsigned row = start(i) / 56, shift = start(i) % 56;
            rows[row] |= limb << (8 + shift) >> 8;
            if (shift + width(i) > 56) rows[row + 1] |= limb >> (56 - shift);
        }
        Packed448<kLanes> packed;
        std::memcpy(packed.rows, rows, sizeof rows);
        return packed;
    }

protected:
    /// Karatsuba's product, from the columns of L = a0·b0, H = a1·b1 and S = (a0 + a1)·(b0 + b1) for the
    /// halves of a = a0 + a1·φ and b. As φ² = φ + 1, it is (L + H) + (S − L)·φ; and their columns from N/2 up
    /// count φ times again.
    ///
    /// Partial sums may wrap, but no column is negative or, by `can_multiply`, too large. What is carried
    /// into limbs 1 and N/2 + 1 at the end is below twice a column over 2^(2·kWidth), which is within the
    /// spare 1/64.
    template <class Columns>
    EDHS_INLINE static Limbs reduce(const Columns& l, const Columns& h, const Columns& s) {
        Limbs r;
        Column low{}, high{};
        EDHS_UNROLL
        for (unsigned k = 0; k < kHalf; ++k) {
            const Column l_low = l[k], s_high = s[k + kHalf];
            low += l_low + h[k] + s_high - l[k + kHalf];
            high += s[k] - l_low + h[k + kHalf] + s_high;
            r.v[k] = take_limb(low, k);
            r.v[k + kHalf] = take_limb(high, k);
        }
        low += high + r.v[kHalf];
        high += r.v[0];
        r.v[kHalf] = take_limb(low, 0);
        r.v[0] = take_limb(high, 0);
        r.v[kHalf + 1] += static_cast<Limb>(low);
        r.v[1] += static_cast<Limb>(high);
        return r;
    }

    struct Half {
        Limb v[kHalf];
    };

    EDHS_INLINE static Half sum_of_halves(const Limbs& a) {
        Half sum;
        EDHS_UNROLL
        for (unsigned i = 0; i < kHalf; ++i) sum.v[i] = a.v[i] + a.v[i + kHalf];
        return sum;
    }

private:
    EDHS_INLINE static Limb take_limb(Column& column, unsigned i) {
        const Limb limb = static_cast<Limb>(column) & mask(i);
        column >>= width(i);
        return limb;
    }
};

/// Eight limbs of 56 bits, for any 64-bit CPU.
struct Portable448 : Radix448<Word, uint128, 8> {
    EDHS_NOINLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        return reduce<Columns<false>>({a.v, b.v}, {a.v + 4, b.v + 4},
                                      {sum_of_halves(a).v, sum_of_halves(b).v});
    }

    EDHS_NOINLINE static Limbs square(const Limbs& a) {
        const Half sum = sum_of_halves(a);
        return reduce<Columns<true>>({a.v, a.v}, {a.v + 4, a.v + 4}, {sum.v, sum.v});
    }

private:
    /// Of a product of four limbs by four. Each is worked out when it is needed, since registers are few.
    template <bool IsSquare>
    struct Columns {
        const Word* a;
        const Word* b;

        EDHS_INLINE uint128 operator[](unsigned k) const {
            uint128 sum = 0;
            EDHS_UNROLL
            for (unsigned i = 0; i < 4; ++i) {
                const unsigned j = k - i;
                if (j < 4 && (!IsSquare || i <= j)) sum += uint128{a[i] * (IsSquare && i < j ? 2 : 1)} * b[j];
            }
            return sum;
        }
    };
};

template <class R>
EDHS_INLINE Fe<R> from_words448(const Packed448<R::kLanes>& packed) {
    return bounded<R, 1>(R::from_words(packed));
}

/// The canonical values, below p.
template <class R, unsigned M>
EDHS_INLINE Packed448<R::kLanes> to_words448(const Fe<R, M>& a) {
    return R::to_words(carried(a).limbs);
}

/// One number, perhaps negative, in every lane; or one for each lane.
template <class R, int... Values>
EDHS_INLINE Fe<R> small448() {
    constexpr auto kPacked = packed448<R::kLanes>({(Values < 0 ? kP448 - UInt<7>{{static_cast<Word>(-Values)}}
                                                               : UInt<7>{{static_cast<Word>(Values)}})...});
    return from_words448<R>(kPacked);
}

}  // namespace edhs::inline EDHS_ISA
