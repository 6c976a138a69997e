// Short multipliers for many scalars at once: Lagrange's reduction of the lattice of (r, t) with t·h ≡ r, in
// floating point, with one lattice in each lane and no branch.
//
// Nothing rests on its being right. It only proposes t; halve.hpp works out r from that with integers.
#pragma once

#include <span>

#include "scalar/half_pair.hpp"

namespace edhs::inline EDHS_ISA {

/// `Words` and `Reals` are vectors of as many words as doubles.
template <class Words, class Reals>
class LaneLagrange {
    static constexpr unsigned kLanes = sizeof(Words) / sizeof(Word);
    /// Each step waits for a division, so two vectors take turns.
    static constexpr unsigned kVectors = 2;

public:
    static void propose(std::span<const U256> scalars, const U256& modulus, Proposal* out) {
        for (std::size_t first = 0; first < scalars.size(); first += kVectors * kLanes) {
            Basis bases[kVectors];
            for (unsigned v = 0; v < kVectors; ++v) {
                bases[v].start(modulus, scalars, first + v * kLanes);
            }
            for (unsigned round = 0; round < kRounds; ++round) reduce_roughly(bases);
            for (std::size_t v = 0, i = first; v < kVectors; ++v) {
                const auto& rows = bases[v].rows;
                const auto second_is_shorter = rows[1].norm() < rows[0].norm();
                for (unsigned lane = 0; lane < kLanes && i < scalars.size(); ++lane, ++i) {
                    const unsigned shorter = second_is_shorter[lane] & 1;
                    out[i] = {rows[shorter].size_of_t(lane), rows[1 - shorter].size_of_t(lane)};
                }
            }
        }
    }

private:
    // A number is the sum of its limbs, where limb i is a multiple of 2^(26i), and at most 2^26 times that.
    // With cofactors up to 2^25, a sum of two products and a carry has 53 bits, and so is exact. A round then
    // gains about 21 bits, and 127 are needed.
    static constexpr unsigned kLimbBits = 26, kRounds = 7, kStepsInRound = 10;
    static constexpr double kLargestCofactor = 0x1p25;

    EDHS_INLINE static constexpr double unit(unsigned limb) {
        double power = 1;
        for (; limb > 0; --limb) power *= 1U << kLimbBits;
        return power;
    }

    /// The nearest multiple of `step`, a power of two, for an x below 2^51 times that.
    EDHS_INLINE static Reals rounded(Reals x, double step) { return (x + 0x1.8p52 * step) - 0x1.8p52 * step; }

    template <unsigned N>
    struct Number {
        Reals limbs[N];

        [[nodiscard]] EDHS_INLINE Reals roughly() const {
            Reals sum = limbs[N - 1];
            EDHS_UNROLL
            for (unsigned i = 2; i <= N; ++i) sum += limbs[N - i];
            return sum;
        }

        /// (x, y) becomes (m[0][0]·x + m[0][1]·y, m[1][0]·x + m[1][1]·y).
        EDHS_INLINE static void transform(const Reals (&m)[2][2], Number& x, Number& y) {
            Reals carries[2] = {};
            EDHS_UNROLL
            for (unsigned i = 0; i < N; ++i) {
                const Reals old_x = x.limbs[i], old_y = y.limbs[i];
                EDHS_UNROLL
                for (unsigned row = 0; row < 2; ++row) {
                    const Reals sum = m[row][0] * old_x + m[row][1] * old_y + carries[row];
                    carries[row] = i + 1 < N ? rounded(sum, unit(i + 1)) : Reals{};
                    (row == 0 ? x : y).limbs[i] = sum - carries[row];
                }
            }
        }
    };

    struct Row {
        Number<10> r;
        Number<6> t;

        [[nodiscard]] EDHS_INLINE Reals norm() const {
            return r.roughly() * r.roughly() + t.roughly() * t.roughly();
        }

        [[nodiscard]] EDHS_INLINE UInt<3> size_of_t(unsigned lane) const {
            // A small integer added to 1.5·2^52 shows in the low bits, with its sign.
            const auto limb = [&](unsigned i) {
                return int128{
                    std::bit_cast<std::int64_t>(t.limbs[i][lane] * (1 / unit(i)) + 0x1.8p52) << 16 >> 16};
            };
            const int128 low = limb(0) + (limb(1) << 26) + (limb(2) << 52);
            const int128 high = (low >> 64) + (limb(3) << 14) + (limb(4) << 40) + (limb(5) << 66);
            const auto sign = static_cast<Word>(high >> 127);
            const UInt<3> flipped{{static_cast<Word>(low) ^ sign, static_cast<Word>(high) ^ sign,
                                   static_cast<Word>(high >> 64) ^ sign}};
            return flipped + UInt<3>{{sign & 1}};
        }
    };

    /// The rows (modulus, 0) and (h, 1) span the lattice.
    struct Basis {
        Row rows[2];

        EDHS_INLINE void start(const U256& modulus, std::span<const U256> scalars, std::size_t first) {
            Words words[5] = {};
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                const U256& h = scalars[first + lane < scalars.size() ? first + lane : 0];
                for (unsigned k = 0; k < 4; ++k) words[k][lane] = h.w[k];
            }
            EDHS_UNROLL
            for (unsigned i = 0; i < 10; ++i) {
                constexpr Word kMask = (Word{1} << kLimbBits) - 1;
                const unsigned at = kLimbBits * i;
                const Words bits = words[at / 64] >> at % 64 | words[at / 64 + 1] << 1 << (63 - at % 64);
                const auto limb = Reals((bits & kMask) | std::bit_cast<Word>(0x1p52)) - 0x1p52;
                rows[0].r.limbs[i] = Reals{} + static_cast<double>(modulus.bits_at(at) & kMask) * unit(i);
                rows[1].r.limbs[i] = limb * unit(i);
                if (i < 6) rows[0].t.limbs[i] = Reals{}, rows[1].t.limbs[i] = Reals{} + (i == 0 ? 1 : 0);
            }
        }
    };

    /// Takes steps on the rows' nearest doubles, and then the same steps on the rows.
    static void reduce_roughly(Basis (&bases)[kVectors]) {
        Reals r[kVectors][2], t[kVectors][2], cofactors[kVectors][2][2];
        EDHS_UNROLL
        for (unsigned n = 0; n < 2 * kVectors; ++n) {
            const unsigned v = n / 2, row = n % 2;
            r[v][row] = bases[v].rows[row].r.roughly();
            t[v][row] = bases[v].rows[row].t.roughly();
            cofactors[v][row][row] = Reals{} + 1;
            cofactors[v][row][1 - row] = Reals{};
        }
        for (unsigned step = 0; step < kStepsInRound; step += 2) {
            EDHS_UNROLL
            for (unsigned n = 0; n < 2 * kVectors; ++n) {
                // Row a loses the multiple of row b that makes it shortest, unless its cofactors would grow
                // too large.
                const unsigned v = n % kVectors, a = n / kVectors, b = 1 - a;
                auto& m = cofactors[v];
                const Reals q = rounded(
                    (r[v][a] * r[v][b] + t[v][a] * t[v][b]) / (r[v][b] * r[v][b] + t[v][b] * t[v][b]), 1);
                const Reals first = m[a][0] - q * m[b][0], second = m[a][1] - q * m[b][1];
                const auto fits = first * first + second * second <= kLargestCofactor * kLargestCofactor;
                m[a][0] = fits ? first : m[a][0];
                m[a][1] = fits ? second : m[a][1];
                r[v][a] = fits ? r[v][a] - q * r[v][b] : r[v][a];
                t[v][a] = fits ? t[v][a] - q * t[v][b] : t[v][a];
            }
        }
        for (unsigned v = 0; v < kVectors; ++v) {
            Number<10>::transform(cofactors[v], bases[v].rows[0].r, bases[v].rows[1].r);
            Number<6>::transform(cofactors[v], bases[v].rows[0].t, bases[v].rows[1].t);
        }
    }
};

}  // namespace edhs::inline EDHS_ISA
