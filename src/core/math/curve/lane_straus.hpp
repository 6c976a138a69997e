// Straus's algorithm in lanes, which move in step: where straus.hpp skips from digit to digit, here every
// window of every term is an addition, of whatever multiple each lane needs: perhaps the identity.
#pragma once

#include "curve/comb.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/window_sums.hpp"
#include "scalar/recode.hpp"

namespace edhs::inline EDHS_ISA {

/// R has the lanes, and G works on one point.
template <class R, class G>
class LaneStraus {
    using Lane = LaneGroup<R>;
    using Lanes = typename R::Lanes;
    using AffinePick = Pick<ed25519::Affine>;
    using AddendPick = Pick<ed25519::Addend>;
    static constexpr unsigned kLanes = R::kLanes;
    static constexpr unsigned kWindow = 4, kMultiples = 1U << (kWindow - 1);

public:
    /// Evaluates `count` sums, one in each lane.
    static void short_sums(const ed25519::ShortSum* sums, std::size_t count, ed25519::Extended* out) {
        Column columns[2];
        for (unsigned t = 0; t < 2; ++t)
            columns[t].fill([&](unsigned lane) -> auto& { return sums[lane < count ? lane : 0].terms[t]; });
        finish(sum_columns(columns, 2, 0, [](auto&, unsigned) { return false; }), sums, count, out);
    }

    /// The same for longer sums. Their second terms have the same scalars in all lanes, so those can skip
    /// from digit to digit.
    static void run_sums(const ed25519::RunSum* sums, std::size_t count, std::size_t length,
                         ed25519::Extended* out) {
        EDHS_ASSERT(length <= ed25519::RunSum::kLongest);
        const Room<Column> columns(length);
        const Room<CommonColumn> commons(length);
        unsigned reach = 0;
        for (std::size_t i = 0; i < length; ++i) {
            const auto pair = [&](unsigned lane) { return sums[lane < count ? lane : 0].terms + 2 * i; };
            columns[i].fill([&](unsigned lane) -> auto& { return pair(lane)[0]; });
            commons[i].fill([&](unsigned lane) -> auto& { return pair(lane)[1]; });
            if (pair(0)[1].scalar.bit_length() > reach) reach = pair(0)[1].scalar.bit_length();
        }
        const auto add_commons = [&](typename Lane::Point& total, unsigned position) {
            for (std::size_t i = 0; position <= reach && i < length; ++i) commons[i].add(total, position);
            return position <= reach;
        };
        finish(sum_columns(&columns[0], length, reach, add_commons), sums, count, out);
    }

    /// One sum of many terms, with a window in each lane.
    static typename G::Point sum(std::span<const ed25519::Term> terms) {
        const Room<ed25519::Addend> multiples(terms.size() * kMultiples);
        unsigned length = 0;
        for (const auto& term : terms) {
            if (term.scalar.bit_length() > length) length = term.scalar.bit_length();
        }
        for (std::size_t first = 0; first < terms.size(); first += kLanes) {
            fill_multiples(
                [&](unsigned lane) -> auto& { return terms[first + lane < terms.size() ? first + lane : 0]; },
                terms.size() - first, &multiples[first * kMultiples]);
        }

        const Lanes offsets = in_lanes<Lanes>([](unsigned lane) { return lane * kWindow; });
        WindowSums<R, G> total(length);
        for (unsigned band = terms.empty() ? 0 : length / (kLanes * kWindow) + 1; band-- > 0;) {
            const unsigned start = band * kLanes * kWindow;
            typename Lane::Point sums;
            bool begun = false;
            for (std::size_t i = 0; i < terms.size(); ++i) {
                if (terms[i].scalar.bit_length() < start) continue;
                AddendPick picks[kLanes];
                AddendPick::multiples(
                    Lanes{} + AddendPick(&multiples[i * kMultiples], false).bits(),
                    lane_digit((Lanes{} + booth_bits(terms[i].scalar, start)) >> offsets, kWindow), picks);
                begun ? Lane::add(sums, picks) : void(sums = Lane::from(picks));
                begun = true;
            }
            total.append(sums, start, kWindow);
        }
        return total.point();
    }

private:
    /// A term of each lane's sum.
    struct Column {
        alignas(64) ed25519::Addend multiples[kLanes * kMultiples];
        LaneScalars<Lanes> scalars;
        Lanes tables;
        unsigned length;

        EDHS_INLINE void fill(const auto& term) {
            scalars = LaneScalars<Lanes>([&](unsigned lane) -> auto& { return term(lane).scalar; });
            tables = in_lanes<Lanes>(
                [&](unsigned lane) { return AddendPick(&multiples[lane * kMultiples], false).bits(); });
            length = 0;
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                if (term(lane).scalar.bit_length() > length) length = term(lane).scalar.bit_length();
            }
            fill_multiples(term, kLanes, multiples);
        }
    };

    /// The same where all lanes have one scalar.
    class CommonColumn {
    public:
        void fill(const auto& term) {
            AffinePick points[kLanes];
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                EDHS_ASSERT(term(lane).scalar == term(0).scalar);
                points[lane] = {term(lane).point, term(lane).negative};
            }
            typename Lane::Point multiple = Lane::from(points), doubled = multiple;
            Lane::twice(doubled);
            const typename Lane::Cached step = Lane::cached(doubled);
            for (unsigned i = 0; i < kOddMultiples; ++i) {
                if (i > 0) Lane::add(multiple, step);
                odd_multiples_[i] = Lane::cached(multiple);
            }
            std::memset(digits_, 0, sizeof digits_);
            for_each_naf_digit(term(0).scalar, kWindow, [&](unsigned position, int digit) {
                digits_[position] = static_cast<std::int8_t>(digit);
            });
        }

        EDHS_INLINE void add(typename Lane::Point& total, unsigned position) const {
            const std::int8_t digit = digits_[position];
            if (digit != 0) Lane::add(total, odd_multiples_[digit_size(digit) / 2], digit < 0);
        }

    private:
        static constexpr unsigned kOddMultiples = kMultiples / 2;
        typename Lane::Cached odd_multiples_[kOddMultiples];
        std::int8_t digits_[256];
    };

    /// `add_more(total, position)` may add what counts 2^position times, for positions up to `reach`. It says
    /// whether it may have.
    EDHS_INLINE static typename Lane::Point sum_columns(const Column* columns, std::size_t count,
                                                        unsigned reach, const auto& add_more) {
        for (std::size_t i = 0; i < count; ++i) reach = columns[i].length > reach ? columns[i].length : reach;
        typename Lane::Point total = Lane::identity();
        bool begun = false;
        for (unsigned position = reach + 1; position-- > 0;) {
            AddendPick picks[ed25519::RunSum::kLongest * kLanes];
            std::size_t steps = 0;
            for (std::size_t i = 0; position % kWindow == 0 && i < count; ++i) {
                if (position > columns[i].length) continue;
                AddendPick::multiples(columns[i].tables, columns[i].scalars.at(position, kWindow),
                                      picks + steps++ * kLanes);
            }
            if (begun) Lane::twice(total);
            for (std::size_t step = 0; step < steps; ++step) {
                // Only two columns stay in the first-level cache.
                for (unsigned lane = 0; count > 2 && step + 1 < steps && lane < kLanes; ++lane)
                    picks[(step + 1) * kLanes + lane].prefetch();
                begun ? Lane::add(total, picks + step * kLanes) : void(total = Lane::from(picks));
                begun = true;
            }
            begun |= add_more(total, position);
        }
        return total;
    }

    /// Adds each sum's multiple of B.
    EDHS_INLINE static void finish(typename Lane::Point total, const auto* sums, std::size_t count,
                                   ed25519::Extended* out) {
        ed25519::CombSum base[kLanes] = {};
        for (std::size_t lane = 0; lane < count; ++lane)
            base[lane].terms[0] = ed25519::base_comb_term(sums[lane].base_scalar);
        Combs<R, G>::add_each(total, base, count);
        Lane::store(total, out, count);
    }

    /// Writes 1, 2, ..., kMultiples times ±the point of `term(l)`, lane after lane, for l below `count`.
    EDHS_INLINE static void fill_multiples(const auto& term, std::size_t count, ed25519::Addend* out) {
        AffinePick points[kLanes];
        for (unsigned lane = 0; lane < kLanes; ++lane) points[lane] = {term(lane).point, term(lane).negative};
        fill_multiples_of(points, count, out);
    }

    static void fill_multiples_of(const AffinePick* points, std::size_t count, ed25519::Addend* out) {
        typename Lane::Point multiples[kMultiples + 1];
        multiples[1] = Lane::from(points);
        for (unsigned i = 2; i <= kMultiples; ++i) {
            multiples[i] = multiples[i % 2 == 0 ? i / 2 : i - 1];
            i % 2 == 0 ? Lane::twice(multiples[i]) : Lane::add(multiples[i], points);
        }
        for (unsigned i = 1; i <= kMultiples; ++i)
            Lane::store_addends(multiples[i], out + i - 1, count, kMultiples);
    }
};

}  // namespace edhs::inline EDHS_ISA
