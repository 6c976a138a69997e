// Pippenger's bucket method with signed digits, and a window in each lane.
//
// A lane sorts the terms by the size of their digit in its window, largest first, and adds them all to one
// running sum. When it has passed those of size k or more, that sum is noted as S_k. A term with a digit of
// size d is in S_1 to S_d, so ΣS_k is the window's sum. No bucket is ever read back to be added to.
#pragma once

#include <span>

#include "curve/window_sums.hpp"

namespace edhs::inline EDHS_ISA {

/// R has the lanes, and G works on one point.
template <class R, class G>
class Pippenger {
    using Lane = LaneGroup<R>;
    using AffinePick = Pick<ed25519::Affine>;
    using Terms = std::span<const ed25519::Term>;
    static constexpr unsigned kLanes = R::kLanes;
    static constexpr unsigned kBits = 256, kWidest = 10;

public:
    static typename G::Point sum(Terms terms) {
        std::size_t reaching[kBits + 1] = {};
        unsigned length = 0;
        for (const auto& term : terms) {
            const unsigned bits = term.scalar.bit_length();
            ++reaching[bits];
            if (bits > length) length = bits;
        }
        for (unsigned i = kBits; i-- > 0;) reaching[i] += reaching[i + 1];

        unsigned widths[kBits + 1], bands = 0, start = 0, widest = 1;
        for (const Widths best(reaching, length); start <= length; start += kLanes * widths[bands++]) {
            widths[bands] = best.from(start);
            if (widths[bands] > widest) widest = widths[bands];
        }

        Pippenger self(terms, widest);
        WindowSums<R, G> total(length);
        while (bands-- > 0) {
            start -= kLanes * widths[bands];
            total.append(self.sum_band(start, widths[bands]), start, widths[bands]);
        }
        return total.point();
    }

private:
    /// The cheapest way to cut the scalars into bands. A batch has full-size and half-size scalars, so its
    /// high bands have fewer terms than its low ones.
    class Widths {
    public:
        /// reaching[i] counts the terms that need a digit for bit i.
        Widths(const std::size_t* reaching, unsigned length) {
            std::size_t cost_from[kBits / kLanes + 1 + kWidest] = {};  // In multiplications.
            for (unsigned i = length / kLanes + 1; i-- > 0;) {
                cost_from[i] = SIZE_MAX;
                for (unsigned width = 1; width <= kWidest; ++width) {
                    const std::size_t cost =
                        7 * reaching[i * kLanes] + (11U << (width - 1)) + 20 + cost_from[i + width];
                    if (cost < cost_from[i]) cost_from[i] = cost, best_[i] = width;
                }
            }
        }
        [[nodiscard]] unsigned from(unsigned start) const { return best_[start / kLanes]; }

    private:
        unsigned best_[kBits / kLanes + 1] = {};
    };

    Pippenger(Terms terms, unsigned widest)
        : terms_(terms),
          digits_(terms.size()),
          picks_(terms.size() * kLanes),
          noted_(kLanes << (widest - 1)) {}

    typename Lane::Point sum_band(unsigned start, unsigned width) {
        const unsigned sizes = 1U << (width - 1);
        sort_terms(start, width);

        // Lane l is next to note S_k, for k = due[l]. The zeros come last, and need not be added.
        unsigned due[kLanes];
        std::uint32_t steps = 0;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            due[lane] = sizes;
            if (ends_[lane][1] > steps) steps = ends_[lane][1];
            ends_[lane][0] = UINT32_MAX;
        }
        typename Lane::Point running = Lane::identity();
        const auto note = [&](std::size_t done) {
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                while (ends_[lane][due[lane]] == done)
                    noted_[--due[lane] * kLanes + lane].take(running, lane);
            }
        };
        note(0);
        if (steps > 0) {
            running = Lane::from(&picks_[0]);
            note(1);
            Lane::add_steps(running, &picks_[0], 1, steps, note);
        }

        running = Lane::restore(&noted_[0]);
        for (unsigned k = 1; k < sizes; ++k)
            Lane::add(running, Lane::cached(Lane::restore(&noted_[k * kLanes])));
        return running;
    }

    /// A counting sort in each lane. Then ends_[l][k] is the number of terms whose digit has size k or more.
    void sort_terms(unsigned start, unsigned width) {
        const unsigned sizes = 1U << (width - 1);
        for (auto& counts : ends_) std::memset(counts, 0, (sizes + 1) * sizeof *counts);
        std::size_t count = 0;
        for (const ed25519::Term& term : terms_) {
            if (term.scalar.bit_length() < start) continue;
            const BoothDigits<4> scalar(term.scalar);
            Digits& own = digits_[count++];
            own.term = &term;
            EDHS_UNROLL
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                const int digit = scalar.at(start + lane * width, width);
                own.of_lane[lane] = static_cast<std::int16_t>(digit);
                ++ends_[lane][digit_size(digit)];
            }
        }
        for (auto& places : ends_) {
            std::uint32_t larger = 0;
            for (unsigned k = sizes + 1; k-- > 0;) {
                const std::uint32_t own = places[k];
                places[k] = larger;
                larger += own;
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            const Digits own = digits_[i];
            const ed25519::Affine* point = own.term->point;
            const bool negative = own.term->negative;
            EDHS_UNROLL
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                const int digit = own.of_lane[lane];
                picks_[ends_[lane][digit_size(digit)]++ * kLanes + lane] = {point, (digit < 0) != negative};
            }
        }
    }

    struct Digits {
        const ed25519::Term* term;
        std::int16_t of_lane[kLanes];
    };

    Terms terms_;
    Room<Digits> digits_;
    Room<AffinePick> picks_;
    Room<typename Lane::Snapshot> noted_;  // Each lane's S_1, then its S_2, and so on.
    std::uint32_t ends_[kLanes][(1U << (kWidest - 1)) + 1];
};

}  // namespace edhs::inline EDHS_ISA
