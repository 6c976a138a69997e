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
        unsigned count = pick_entries<Spread, 1>(&sum, 1, picks);

        // Adding up the lanes takes an addition each, so they pay only from a few steps on.
        const unsigned steps = kLanes > 1 && count >= 3 * kLanes ? (count + kLanes / 2 - 1) / kLanes : 0;
        while (count < steps * kLanes) picks[count++] = AffinePick::identity();
        for (unsigned i = steps * kLanes; i < count; ++i) picks[i].prefetch();

        typename G::Point total = G::identity();
        if (steps > 0) add_in_lanes(total, picks, steps);
        for (unsigned i = steps * kLanes; i < count; ++i)
            G::add(total, *picks[i].entry(), picks[i].negative());
        return total;
    }

    /// Adds sums[l] to lane l of `totals`, for l below `count`.
    static void add_each(typename Lane::Point& totals, const ed25519::CombSum* sums, std::size_t count) {
        AffinePick picks[kMostPicks * kLanes];
        const unsigned steps = pick_entries<typename R::Lanes, kLanes>(sums, count, picks);
        Lane::add_steps(totals, picks, steps);
    }

private:
    static constexpr unsigned kMostPicks = 2 * ed25519::Comb::digits(ed25519::Comb::kNarrowest) + 1;

    /// The digits of a single sum are worked out so many at a time.
    using Spread = std::conditional_t<(kLanes > 1), Words4, Word>;
    static_assert(kLanesOf<Spread> * ed25519::Comb::kWidest + 2 < 64);

    static void add_in_lanes(typename G::Point& total, const AffinePick* picks, unsigned steps) {
        typename Lane::Point parts = Lane::from(picks);
        Lane::add_steps(parts, picks + kLanes, steps - 1);
        alignas(32) ed25519::Addend addends[kLanes];
        Lane::store_addends(parts, addends);
        for (const ed25519::Addend& addend : addends) G::add(total, G::load(addend));
    }

    /// Writes the entries that make up `Sums` sums, a step with one for each at a time, and returns the
    /// number of steps. Sums from `count` on repeat the first.
    template <class V, unsigned Sums>
    static unsigned pick_entries(const ed25519::CombSum* sums, std::size_t count, AffinePick* picks) {
        const auto sum = [&](unsigned lane) -> auto& { return sums[Sums > 1 && lane < count ? lane : 0]; };
        unsigned steps = 0;
        for (unsigned t = 0; t < 2; ++t) {
            steps += pick_digits<V, Sums>(
                [&](unsigned lane) -> auto& { return sum(lane).terms[t]; }, picks + steps * Sums);
        }
        bool any_less = false;
        for (unsigned lane = 0; lane < Sums; ++lane) {
            const ed25519::Affine* less = sum(lane).less;
            picks[steps * Sums + lane] = less != nullptr ? AffinePick(less, true) : AffinePick::identity();
            any_less |= less != nullptr;
        }
        return steps + (any_less ? 1 : 0);
    }

    /// The same for `term(l)`, whose combs may have different windows. V has a lane for each sum; or, if
    /// there is one sum, for each of several steps, and then what is written may run on past the last.
    template <class V, unsigned Sums>
    EDHS_INLINE static unsigned pick_digits(const auto& term, AffinePick* picks) {
        using ed25519::Comb;
        constexpr unsigned kStride = kLanesOf<V> / Sums;
        unsigned narrowest = 0, widest = 0;
        bool only_top_words = true;  // As a search's scalars have.
        for (unsigned lane = 0; lane < Sums; ++lane) {
            const ed25519::CombTerm& own = term(lane);
            if (own.scalar.is_zero()) continue;
            EDHS_ASSERT(own.comb.window >= Comb::kNarrowest && own.comb.window <= Comb::kWidest);
            EDHS_ASSERT(own.scalar < ed25519::kOrder);
            if (narrowest == 0 || own.comb.window < narrowest) narrowest = own.comb.window;
            if (own.comb.window > widest) widest = own.comb.window;
            only_top_words &= own.scalar.template words<3>().is_zero();
        }
        if (widest == 0) return 0;

        LaneScalars<V> scalars([&](unsigned lane) -> auto& { return term(lane).scalar; });
        const V window = in_lanes<V>(
            [&](unsigned lane) { return term(lane).scalar.is_zero() ? widest : term(lane).comb.window; });
        const V row_size = (V{} + sizeof(ed25519::Affine) / 2) << window;
        V row = in_lanes<V>(
            [&](unsigned lane) { return AffinePick(term(lane).comb.table, term(lane).negative).bits(); });
        V end = window;
        for (unsigned later = 1; later < kStride; ++later) {
            const V is_later = in_lanes<V>([&](unsigned lane) { return lane < later ? 0 : ~Word{0}; });
            scalars.drop(window & is_later);
            row += row_size & is_later;
            end += window & is_later;
        }
        const unsigned skipped = only_top_words ? 192 / widest / kStride * kStride : 0;
        const unsigned steps = Comb::digits(narrowest);
        for (unsigned step = 0; step < steps; step += kStride) {
            // The last window is read wide enough to leave its digit unsigned.
            const V width = window + (2 & ~where_less(end, V{} + Comb::kBits));
            if (step >= skipped)
                AffinePick::multiples(row, scalars.at(0, width), picks + (step - skipped) * Sums);
            scalars.drop(width + window * (kStride - 1));
            row += row_size * kStride;
            end += window * kStride;
        }
        return steps - skipped;
    }
};

}  // namespace edhs::inline EDHS_ISA
