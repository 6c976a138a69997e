// Multiples of a point from a `Comb`: additions only, no doubling.
#pragma once

#include <span>

#include "curve/lane_group.hpp"
#include "scalar/ed25519_scalar.hpp"

namespace edhs::inline EDHS_ISA {

/// R has the lanes, and G works on one point.
template <class R, class G>
class Combs {
    using Lane = LaneGroup<R>;
    using AffinePick = Pick<ed25519::Affine>;
    static constexpr unsigned kLanes = R::kLanes;

public:
    /// One sum, with its entries dealt out over the lanes.
    static typename G::Point one(const ed25519::CombSum& sum) {
        AffinePick picks[kMostPicks + kLanes];
        unsigned count = pick_entries(sum, picks, 1);
        for (unsigned i = 0; i < count; ++i) picks[i].prefetch();

        // Adding up the lanes takes an addition each, so they pay only from a few steps on.
        const unsigned steps = kLanes > 1 && count >= 3 * kLanes ? (count + kLanes / 2 - 1) / kLanes : 0;
        while (count < steps * kLanes) picks[count++] = AffinePick::identity();
        typename G::Point total = G::identity();
        for (unsigned i = steps * kLanes; i < count; ++i)
            G::add(total, *picks[i].entry(), picks[i].negative());
        if (steps == 0) return total;

        typename Lane::Point parts = Lane::from(picks);
        for (unsigned step = 1; step < steps; ++step) Lane::add(parts, picks + step * kLanes);
        alignas(32) ed25519::Addend addends[kLanes];
        Lane::store_addends(parts, addends);
        for (const ed25519::Addend& addend : addends) G::add(total, G::load(addend));
        return total;
    }

    /// Adds sums[l] to lane l of `totals`, for l below `count`.
    static void add_each(typename Lane::Point& totals, const ed25519::CombSum* sums, std::size_t count) {
        AffinePick picks[kMostPicks * kLanes];
        unsigned lengths[kLanes] = {}, steps = 0;
        for (unsigned lane = 0; lane < count; ++lane) {
            lengths[lane] = pick_entries(sums[lane], picks + lane, kLanes);
            if (lengths[lane] > steps) steps = lengths[lane];
        }
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            for (unsigned i = lengths[lane]; i < steps; ++i)
                picks[i * kLanes + lane] = AffinePick::identity();
        }
        Lane::add_steps(totals, picks, 0, steps, [](std::size_t) {});
    }

private:
    static constexpr unsigned kMostPicks = 2 * ed25519::Comb::digits(ed25519::Comb::kNarrowest) + 1;

    /// Writes the entries that make up a sum, `stride` apart, and returns their number.
    static unsigned pick_entries(const ed25519::CombSum& sum, AffinePick* picks, unsigned stride) {
        unsigned count = 0;
        for (const ed25519::CombTerm& term : sum.terms) {
            if (term.scalar.is_zero()) continue;
            const unsigned window = term.comb.window;
            const bool negative = term.negative;
            EDHS_ASSERT(window >= term.comb.kNarrowest && term.scalar < ed25519::kOrder);
            // A search's scalars have only their top word.
            const unsigned skipped = term.scalar.words<3>().is_zero() ? 192 / window : 0;
            const ed25519::Affine* row = term.comb.table + (skipped << (window - 1));
            const BoothDigits<4> digits(term.scalar);
            const auto pick = [&](int digit) {
                picks[count * stride] = {row + (digit_size(digit) - (digit == 0 ? 0 : 1)),
                                         (digit < 0) != negative};
                count += digit == 0 ? 0 : 1;
            };
            unsigned position = skipped * window;
            for (; position + window < term.comb.kBits; position += window, row += 1U << (window - 1)) {
                pick(digits.at(position, window));
            }
            pick(digits.at(position, window + 2));  // Wide enough to leave it unsigned.
        }
        if (sum.less != nullptr) picks[count++ * stride] = {sum.less, true};
        return count;
    }
};

}  // namespace edhs::inline EDHS_ISA
