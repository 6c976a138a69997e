// Straus's algorithm in lanes, which move in step: where straus.hpp skips from digit to digit, here every
// window of every term is an addition, of whatever multiple each lane needs: perhaps the identity.
#pragma once

#include "curve/comb.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/window_sums.hpp"

namespace edhs::inline EDHS_ISA {

/// R has the lanes, and G works on one point.
template <class R, class G>
class LaneStraus {
    using Lane = LaneGroup<R>;
    using AddendPick = Pick<ed25519::Addend>;
    static constexpr unsigned kLanes = R::kLanes;
    static constexpr unsigned kWindow = 4, kMultiples = 1U << (kWindow - 1);

public:
    /// Evaluates `count` sums, one in each lane.
    static void short_sums(const ed25519::ShortSum* sums, std::size_t count, ed25519::Extended* out) {
        alignas(64) ed25519::Addend multiples[2][kLanes * kMultiples];
        BoothDigits<4> digits[2][kLanes];
        unsigned lengths[2] = {};
        for (unsigned t = 0; t < 2; ++t) {
            Pick<ed25519::Affine> points[kLanes];
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                const ed25519::Term& term = sums[lane < count ? lane : 0].terms[t];
                points[lane] = {term.point, term.negative};
                digits[t][lane] = BoothDigits<4>(term.scalar);
                if (term.scalar.bit_length() > lengths[t]) lengths[t] = term.scalar.bit_length();
            }
            fill_multiples(points, kLanes, multiples[t]);
        }

        typename Lane::Point total;
        const unsigned top = (lengths[0] > lengths[1] ? lengths[0] : lengths[1]) / kWindow * kWindow;
        for (unsigned position = top + kWindow; position > 0;) {
            position -= kWindow;
            AddendPick picks[2][kLanes];
            for (unsigned t = 0; t < 2; ++t) {
                for (unsigned lane = 0; lane < kLanes; ++lane) {
                    const int digit = digits[t][lane].at(position, kWindow);
                    picks[t][lane] = AddendPick::multiple(&multiples[t][lane * kMultiples], digit, false);
                }
            }
            if (position == top) {
                total = Lane::from(picks[0]);
            } else {
                for (unsigned i = 0; i < kWindow; ++i) Lane::twice(total);
                Lane::add(total, picks[0]);
            }
            if (position <= lengths[1]) Lane::add(total, picks[1]);
        }

        ed25519::CombSum base[kLanes] = {};
        for (std::size_t lane = 0; lane < count; ++lane)
            base[lane].terms[0] = ed25519::base_comb_term(sums[lane].base_scalar);
        Combs<R, G>::add_each(total, base, count);
        Lane::store(total, out, count);
    }

    /// One sum of many terms, with a window in each lane.
    static typename G::Point sum(std::span<const ed25519::Term> terms) {
        struct Recoded {
            BoothDigits<4> digits;
            unsigned length;
        };
        const Room<Recoded> recoded(terms.size());
        const Room<ed25519::Addend> multiples(terms.size() * kMultiples);
        unsigned length = 0;
        for (std::size_t i = 0; i < terms.size(); ++i) {
            recoded[i] = {BoothDigits<4>(terms[i].scalar), terms[i].scalar.bit_length()};
            if (recoded[i].length > length) length = recoded[i].length;
        }
        for (std::size_t first = 0; first < terms.size(); first += kLanes) {
            Pick<ed25519::Affine> points[kLanes];
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                const ed25519::Term& term = terms[first + lane < terms.size() ? first + lane : 0];
                points[lane] = {term.point, term.negative};
            }
            fill_multiples(points, terms.size() - first, &multiples[first * kMultiples]);
        }

        WindowSums<R, G> total(length);
        for (unsigned band = terms.empty() ? 0 : length / (kLanes * kWindow) + 1; band-- > 0;) {
            const unsigned start = band * kLanes * kWindow;
            typename Lane::Point sums;
            bool begun = false;
            for (std::size_t i = 0; i < terms.size(); ++i) {
                if (recoded[i].length < start) continue;
                AddendPick picks[kLanes];
                for (unsigned lane = 0; lane < kLanes; ++lane) {
                    const int digit = recoded[i].digits.at(start + lane * kWindow, kWindow);
                    picks[lane] = AddendPick::multiple(&multiples[i * kMultiples], digit, false);
                }
                begun ? Lane::add(sums, picks) : void(sums = Lane::from(picks));
                begun = true;
            }
            total.append(sums, start, kWindow);
        }
        return total.point();
    }

private:
    /// Writes 1, 2, ..., kMultiples times the point of each of the first `count` lanes, lane after lane.
    static void fill_multiples(const Pick<ed25519::Affine>* points, std::size_t count, ed25519::Addend* out) {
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
