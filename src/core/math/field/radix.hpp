// What the representations with spare bits in their limbs have in common: everything but multiplication.
#pragma once

#include "field/packed.hpp"

namespace edhs::inline EDHS_ISA {

/// 255 bits spread over N limbs. `Limb` is a word, or a vector of words with one element in each lane.
template <class Limb, unsigned N>
struct Radix {
    using Lanes = Limb;
    static constexpr unsigned kLanes = sizeof(Limb) / sizeof(Word);  // NOLINT(bugprone-sizeof-expression)
    static constexpr unsigned kLimbs = N;
    static constexpr unsigned kLargestMagnitude = 4096;

    struct Limbs {
        Limb v[N];

        // GCC would copy a plain struct of this size with `rep movsq`, which takes longer than a
        // multiplication.
        Limbs() = default;
        EDHS_INLINE Limbs(const Limbs& other) { *this = other; }
        EDHS_INLINE Limbs& operator=(const Limbs& other) {  // NOLINT(bugprone-unhandled-self-assignment)
            EDHS_UNROLL
            for (unsigned i = 0; i < N; ++i) v[i] = other.v[i];
            return *this;
        }
    };

    EDHS_INLINE static constexpr unsigned start(unsigned i) { return (255 * i + N - 1) / N; }
    EDHS_INLINE static constexpr unsigned width(unsigned i) { return start(i + 1) - start(i); }
    EDHS_INLINE static constexpr Word mask(unsigned i) { return (Word{1} << width(i)) - 1; }

    /// The largest limb i at magnitude m. The extra 1/64 is room for a carry.
    static constexpr Word bound(unsigned i, unsigned m) { return m * ((Word{65} << width(i)) / 64); }

    /// a_i·b_j counts towards limb (i + j) mod N this many times: twice if the limbs' starts were both
    /// rounded up, and 19 times if it wraps past 2^255.
    EDHS_INLINE static constexpr unsigned weight(unsigned i, unsigned j) {
        return (i + j < N ? 1U : 19U) << (start(i) + start(j) - start(i + j));
    }

    /// The most that limb k of a product can be before any carry, for factors of magnitudes a and b.
    static constexpr uint128 column_bound(unsigned k, unsigned a, unsigned b) {
        uint128 sum = 0;
        for (unsigned i = 0; i < N; ++i) {
            const unsigned j = (k + N - i) % N;
            sum += uint128{bound(i, a)} * bound(j, b) * weight(i, j);
        }
        return sum;
    }

    static constexpr unsigned sum_magnitude(unsigned a, unsigned b) { return a + b; }
    /// The multiple of p whose limbs are no less than any of magnitude m; `bias` asserts that they are.
    static constexpr unsigned negated_magnitude(unsigned m) { return m + m / 63 + 1; }

    static bool is_within(const Limbs& a, unsigned m) {
        Word words[N][kLanes];
        std::memcpy(words, a.v, sizeof words);
        for (unsigned i = 0; i < N; ++i) {
            for (const Word limb : words[i]) {
                if (limb > bound(i, m)) return false;
            }
        }
        return true;
    }

    EDHS_INLINE static Limbs add(const Limbs& a, const Limbs& b) {
        Limbs sum;
        EDHS_UNROLL
        for (unsigned i = 0; i < N; ++i) sum.v[i] = a.v[i] + b.v[i];
        return sum;
    }

    /// Limb i of the multiple of p that is added when an element of magnitude M is subtracted.
    template <unsigned M>
    EDHS_INLINE static constexpr Word bias(unsigned i) {
        constexpr Word kMultiple = negated_magnitude(M);
        static_assert(kMultiple * (mask(0) - 18) >= bound(0, M) && kMultiple * mask(1) >= bound(1, M));
        return kMultiple * (mask(i) - (i == 0 ? 18 : 0));
    }

    template <unsigned M>
    EDHS_INLINE static Limbs subtract(const Limbs& a, const Limbs& b) {
        Limbs difference;
        EDHS_UNROLL
        for (unsigned i = 0; i < N; ++i) difference.v[i] = (a.v[i] + bias<M>(i)) - b.v[i];
        return difference;
    }

    EDHS_INLINE static Limb times_19(Limb x) { return x + (x + x) + (x << 4); }

    /// Any magnitude to 1. Every limb hands on its excess at the same time, so there is no chain.
    EDHS_INLINE static Limbs carry(const Limbs& a) {
        static_assert(mask(1) + 19 * (bound(0, kLargestMagnitude) >> width(0)) <= bound(1, 1));
        Limbs c;
        c.v[0] = (a.v[0] & mask(0)) + times_19(a.v[N - 1] >> width(N - 1));
        EDHS_UNROLL
        for (unsigned i = 1; i < N; ++i) c.v[i] = (a.v[i] & mask(i)) + (a.v[i - 1] >> width(i - 1));
        return c;
    }

    EDHS_INLINE static Limbs from_words(const Packed<kLanes>& packed) {
        Limb rows[4];
        EDHS_UNROLL
        for (unsigned row = 0; row < 4; ++row) std::memcpy(&rows[row], packed.rows[row], sizeof(Limb));
        return from_rows(rows);
    }

    /// At least `count` bits from `position` up; those above them are not cleared.
    EDHS_INLINE static Limb bits_at(const Limb (&rows)[4], unsigned position, unsigned count) {
        const unsigned row = position / 64, shift = position % 64;
        return shift + count > 64 ? rows[row] >> shift | rows[row + 1] << (64 - shift) : rows[row] >> shift;
    }

    EDHS_INLINE static Limbs from_rows(const Limb (&rows)[4]) {
        Limbs a;
        EDHS_UNROLL
        for (unsigned i = 0; i < N; ++i) a.v[i] = bits_at(rows, start(i), width(i)) & mask(i);
        return a;
    }

    /// At magnitude 1 a value x is below 2p, so x mod p = x + 19q − 2^255·q with q = ⌊(x + 19) / 2^255⌋.
    EDHS_INLINE static void to_radix51(const Limbs& a, Limb (&limbs)[5]) {
        Limb joined[5];
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k)
            joined[k] = N == 5 ? a.v[k] : a.v[2 * k % N] + (a.v[(2 * k + 1) % N] << 26);
        Limb excess = Limb{} + 19;
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) excess = (joined[k] + excess) >> 51;
        excess = times_19(excess);
        EDHS_UNROLL
        for (unsigned k = 0; k < 5; ++k) {
            const Limb sum = joined[k] + excess;
            limbs[k] = sum & ((Word{1} << 51) - 1);
            excess = sum >> 51;
        }
    }

    EDHS_INLINE static Limbs from_radix51(const Limb (&limbs)[5]) {
        static_assert(N == 5 || N == 10);
        Limbs a;
        EDHS_UNROLL
        for (unsigned i = 0; i < N; ++i) {
            a.v[i] = N == 5 ? limbs[i % 5] : i % 2 == 0 ? limbs[i / 2] & mask(0) : limbs[i / 2] >> 26;
        }
        return a;
    }

    static Packed<kLanes> to_words(const Limbs& a) {
        Limb limbs[5], rows[4];
        to_radix51(a, limbs);
        EDHS_UNROLL
        for (unsigned k = 0; k < 4; ++k) rows[k] = limbs[k] >> 13 * k | limbs[k + 1] << (51 - 13 * k);
        Packed<kLanes> packed;
        std::memcpy(packed.rows, rows, sizeof rows);
        return packed;
    }
};

}  // namespace edhs::inline EDHS_ISA
