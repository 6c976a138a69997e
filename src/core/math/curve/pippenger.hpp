// Pippenger's bucket method with signed digits, and a window in each lane or pair of lanes.
//
// A lane sorts the terms by the size of their digit in its window, largest first, and adds them all to one
// running sum. When it has passed those of size k or more, that sum is noted as S_k. A term with a digit of
// size d is in S_1 to S_d, so ΣS_k is the window's sum. No bucket is ever read back to be added to.
//
// The best windows for thousands of terms are too few to fill whole bands. Two lanes then share each: one
// takes the sizes 2k, and the other the sizes 2k − 1, as if they were k. The window's sum is twice what the
// two give, less the second's S_1.
#pragma once

#include <span>

#include "curve/lane_totals.hpp"
#include "curve/window_sums.hpp"

namespace edhs::inline EDHS_ISA {

/// R has the lanes, and G works on one point.
template <class R, class G>
class Pippenger {
    using Lane = LaneGroup<R>;
    using Lanes = typename R::Lanes;
    using AffinePick = Pick<ed25519::Affine>;
    using Terms = std::span<const ed25519::Term>;
    static constexpr unsigned kLanes = R::kLanes, kMostShares = kLanes > 1 ? 2 : 1;
    static constexpr unsigned kBits = 256, kWidest = 12;
    /// The lanes' picks are interleaved so many steps at a time.
    static constexpr std::size_t kBlock = 4;
    /// Points may lie far from the second-level cache, and are asked into it so many steps ahead.
    static constexpr std::size_t kAhead = 7;

public:
    static typename G::Point sum(Terms terms) {
        std::size_t reaching[kBits + 1] = {};  // How many terms need a digit for each bit.
        unsigned length = 0;
        for (const auto& term : terms) {
            const unsigned bits = term.scalar.bit_length();
            ++reaching[bits];
            if (bits > length) length = bits;
        }
        for (unsigned i = kBits; i-- > 0;) reaching[i] += reaching[i + 1];

        Band bands[kBits];
        unsigned count = 0, most_ranks = 0;
        const Plan plan(reaching, length);
        for (unsigned start = 0; start <= length; start = bands[count++].end()) {
            bands[count] = plan.from(start);
            if (bands[count].ranks() > most_ranks) most_ranks = bands[count].ranks();
        }

        Pippenger self(terms, reaching, most_ranks);
        WindowSums<R, G> total(length);
        while (count-- > 0) self.sum_band(bands[count], reaching[bands[count].start], total);
        return total.point();
    }

private:
    /// Windows side by side, each of which has `shares` lanes.
    struct Band {
        unsigned start, width, shares;

        [[nodiscard]] unsigned windows() const { return kLanes >> (shares - 1); }
        [[nodiscard]] unsigned end() const { return start + windows() * width; }
        /// How many sums a lane notes.
        [[nodiscard]] unsigned ranks() const { return 1U << (width - shares); }
    };

    /// The cheapest way to cut the scalars into bands. A batch has full-size and half-size scalars, so its
    /// high bands have fewer terms than its low ones.
    class Plan {
    public:
        Plan(const std::size_t* reaching, unsigned length) {
            std::size_t cost_from[kStarts + kMostShares * kWidest] = {};  // In multiplications.
            for (unsigned i = length / kGrain + 1; i-- > 0;) {
                const std::size_t terms = reaching[i * kGrain];
                const auto log = static_cast<unsigned>(64 - __builtin_clzll(terms | 8));
                const unsigned widest = log < kWidest ? log : kWidest;
                cost_from[i] = SIZE_MAX;
                for (unsigned shares = 1; shares <= (terms < kFewestShared ? 1 : kMostShares); ++shares) {
                    for (unsigned width = widest > 5 ? widest - 4 : 1; width <= widest; ++width) {
                        const Band band{i * kGrain, width, shares};
                        const std::size_t cost = (7 * terms >> (shares - 1)) + 14 * band.ranks() +
                                                 20 * shares + cost_from[band.end() / kGrain];
                        if (cost < cost_from[i]) cost_from[i] = cost, best_[i] = band;
                    }
                }
            }
        }
        [[nodiscard]] Band from(unsigned start) const { return best_[start / kGrain]; }

    private:
        static constexpr unsigned kGrain = kLanes / kMostShares, kStarts = kBits / kGrain + 1;
        /// Fewer would not fall evenly to two lanes.
        static constexpr std::size_t kFewestShared = 1024;
        Band best_[kStarts];
    };

    /// Puts the terms in order of length, so that each band has the first so many.
    Pippenger(Terms terms, const std::size_t* reaching, unsigned most_ranks)
        : blocks_(terms.size() / kLanes + 1),
          points_(terms.size() + kLanes),
          digits_(terms.size() + kLanes),
          stride_((terms.size() + kAhead + 8) / 16 * 16 + 8),
          sorted_(stride_ * kLanes),
          first_note_(terms.size() + 1),
          next_note_(most_ranks * kLanes) {
        static constexpr ed25519::Term kNothing{&ed25519::kAffineIdentity, {}};
        const Room<const ed25519::Term*> ordered(terms.size() + kLanes);
        std::size_t places[kBits];
        std::memcpy(places, reaching + 1, sizeof places);
        for (const auto& term : terms) ordered[places[term.scalar.bit_length()]++] = &term;
        for (unsigned i = 0; i < kLanes; ++i) ordered[terms.size() + i] = &kNothing;
        for (std::size_t first = 0; first < terms.size(); first += kLanes) {
            blocks_[first / kLanes] =
                LaneScalars<Lanes>([&](unsigned lane) -> auto& { return ordered[first + lane]->scalar; });
            for (std::size_t i = first; i < first + kLanes; ++i)
                points_[i] = {ordered[i]->point, ordered[i]->negative};
        }
    }

    void sum_band(const Band& band, std::size_t terms, WindowSums<R, G>& total) {
        std::memset(&first_note_[0], 0xff, (terms + 1) * sizeof kNoNote);
        std::size_t lengths[kLanes], steps = 0;
        for (unsigned window = 0; window < band.windows(); ++window)
            sort_window(band, window, terms, lengths);
        for (const std::size_t length : lengths) steps = length > steps ? length : steps;
        const Word* rows[kLanes];
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            Word* const row = &sorted_[lane * stride_];
            for (std::size_t i = lengths[lane]; i < steps + kAhead; ++i)
                row[i] = AffinePick::identity().bits();
            rows[lane] = row;
        }

        typename Lane::Point running;
        LaneTotals<R> noted;
        AffinePick picks[kBlock * kLanes];
        for (std::size_t step = 0; step < steps; ++step) {
            if (step % kBlock == 0) {
                Lanes columns[kBlock];
                load_columns(rows, static_cast<unsigned>(step), columns);
                std::memcpy(static_cast<void*>(picks), columns, sizeof picks);
            }
            EDHS_UNROLL
            for (const Word* row : rows) AffinePick(row[step + kAhead]).template prefetch<2>();
            step == 0 ? void(running = Lane::from(picks))
                      : Lane::add(running, picks + step % kBlock * kLanes);
            for (unsigned i = first_note_[step + 1]; i != kNoNote; i = next_note_[i])
                noted.add(running, i % kLanes);
        }
        if (steps == 0) running = Lane::identity();

        if (band.shares == 1) {
            total.append(noted.totals(), band.start, band.width);
        } else {
            total.append_shared(noted.totals(), running, band.width);
        }
    }

    /// A counting sort into the window's lanes. It gives each lane's number of digits that are not zero, and
    /// enters each S_k under the number of steps after which it is due.
    void sort_window(const Band band, unsigned window, std::size_t terms, std::size_t* lengths) {
        const unsigned sizes = 1U << (band.width - 1);
        std::uint32_t places[(1U << (kWidest - 1)) + 1];
        std::memset(places, 0, (sizes + 1) * sizeof *places);
        std::uint16_t* const digits = &digits_[0];
        for (std::size_t first = 0; first < terms; first += kLanes) {
            const auto [size, sign] =
                blocks_[first / kLanes].at(band.start + window * band.width, band.width);
            store_narrow(size + size + sign, digits + first);
        }
        for (std::size_t i = 0; i < terms; ++i) ++places[digits[i] / 2];

        for (unsigned share = 0; share < band.shares; ++share) {
            const unsigned lane = window * band.shares + share;
            const auto first = static_cast<std::uint32_t>(lane * stride_);
            std::uint32_t done = 0;
            for (unsigned k = band.ranks(); k > 0; --k) {
                std::uint32_t& place = places[k * band.shares - share];
                const std::uint32_t own = place, note = (k - 1) * kLanes + lane;
                place = first + done;
                done += own;
                next_note_[note] = first_note_[done];
                first_note_[done] = static_cast<std::uint16_t>(note);
            }
            lengths[lane] = done;
            // Lines that come in order come sooner than they would one by one.
            for (std::uint32_t i = 0; i < done; i += 8) __builtin_prefetch(&sorted_[first + i], 1);
            if (share == 0) places[0] = first + done;  // The zeros come last, and are not added.
        }
        Word* const sorted = &sorted_[0];
        const AffinePick* const points = &points_[0];
        for (std::size_t i = 0; i < terms; ++i)
            sorted[places[digits[i] / 2]++] = points[i].bits() ^ digits[i] % 2;
    }

    static constexpr std::uint16_t kNoNote = UINT16_MAX;

    Room<LaneScalars<Lanes>> blocks_;
    Room<AffinePick> points_;
    Room<std::uint16_t> digits_;  // Of one window: twice the size, plus the sign.
    std::size_t stride_;          // An odd number of cache lines.
    Room<Word> sorted_;           // Each lane's picks.
    // For each number of steps, a list of the S_k that are then due, each as (k − 1)·kLanes + lane.
    Room<std::uint16_t> first_note_, next_note_;
};

}  // namespace edhs::inline EDHS_ISA
