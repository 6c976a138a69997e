// Several short sums at once, one in each lane.
//
// Lanes move in step, so where straus.hpp skips from digit to digit, here every fourth doubling is followed
// by an addition for each term, of whatever multiple each lane needs: perhaps the identity.
#pragma once

#include "curve/serial_group.hpp"
#include "field/lanes.hpp"
#include "scalar/recode.hpp"

namespace edhs::inline EDHS_ISA {

template <class R>
class LaneStraus {
    using Affine = ed25519::Affine;

public:
    /// Evaluates `count` sums, at most one for each lane. `comb` is B's table with 8-bit windows.
    static void sum(const ed25519::ShortSum* sums, std::size_t count, const Affine* comb,
                    ed25519::Extended* out) {
        const ed25519::ShortSum* of[kLanes];
        unsigned length = 128;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            of[lane] = &sums[lane < count ? lane : 0];
            for (const ed25519::Term& term : of[lane]->terms) {
                if (term.scalar.bit_length() >= length) length = term.scalar.bit_length() + 1;
            }
        }
        Multiple tables[2][kMultiples];
        for (unsigned t = 0; t < 2; ++t) fill_multiples(of, t, tables[t]);

        Point total = G::identity();
        for (unsigned position = (length - 1) / kWindow * kWindow;; position -= kWindow) {
            // The base scalar's halves are multiples of B and 2^128·B, which are rows 0 and 16 of the table.
            const bool with_base = position % 8 == 0 && position < 128;
            Picks base[2];
            for (unsigned half = 0; with_base && half < 2; ++half) {
                base[half] = pick_base(of, 128 * half + position, comb + (16 * half << 7));
            }
            for (unsigned t = 0; t < 2; ++t) add_multiple(total, of, t, position, tables[t]);
            for (unsigned half = 0; with_base && half < 2; ++half) add_affine(total, base[half]);
            if (position == 0) break;
            for (unsigned i = 0; i < kWindow; ++i) G::twice(total);
        }
        ed25519::Extended all[kLanes];
        G::store(total, all);
        for (std::size_t lane = 0; lane < count; ++lane) out[lane] = all[lane];
    }

private:
    using G = SerialGroup<R>;
    using Point = typename G::Point;
    static constexpr unsigned kLanes = R::kLanes;
    static constexpr unsigned kWindow = 4;
    static constexpr unsigned kMultiples = (1U << (kWindow - 1)) + 1;
    using Sums = const ed25519::ShortSum* const (&)[kLanes];

    /// In the order of Affine's lanes, so that flipping the low bit of an index negates the point; then 2Z.
    struct Multiple {
        Fe<R> v[5];
    };

    /// An affine point for each lane.
    struct Picks {
        Packed<kLanes> v[3];

        EDHS_INLINE void set(unsigned lane, const Affine& point, bool negative) {
            EDHS_UNROLL
            for (unsigned i = 0; i < 3; ++i) v[i].set_lane(lane, point.lane(i ^ (negative ? 1U : 0U)));
        }
    };

    EDHS_NOINLINE static void add_affine(Point& p, const Picks& q) {
        G::add(p, unpack<R>(q.v[0]), unpack<R>(q.v[1]), unpack<R>(q.v[2]), p.z + p.z);
    }

    /// 0, 1, ..., 8 times the point of term t, with the term's sign.
    static void fill_multiples(Sums of, unsigned t, Multiple* table) {
        Picks points;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            points.set(lane, *of[lane]->terms[t].point, of[lane]->terms[t].negative);
        }
        Point multiple = G::identity();
        for (unsigned i = 0; i < kMultiples; ++i) {
            if (i > 0) add_affine(multiple, points);
            const auto c = G::cached(multiple);
            table[i] = {{c.difference, c.sum, c.t2d, carried(-c.t2d), c.z2}};
        }
    }

    static Picks pick_base(Sums of, unsigned position, const Affine* row) {
        static constexpr Affine kIdentity{{{{1, 1, 0, 0}}}};
        Picks picks;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const int digit = booth_digit(of[lane]->base_scalar, position, 8);
            picks.set(lane, digit == 0 ? kIdentity : row[digit_size(digit) - 1], digit < 0);
        }
        return picks;
    }

    static void add_multiple(Point& p, Sums of, unsigned t, unsigned position, const Multiple* table) {
        const Fe<R>* sources[4][kLanes];
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const int digit = booth_digit(of[lane]->terms[t].scalar, position, kWindow);
            const Fe<R>* v = table[digit_size(digit)].v;
            const unsigned flip = digit < 0 ? 1U : 0U;
            for (unsigned i = 0; i < 3; ++i) sources[i][lane] = &v[i ^ flip];
            sources[3][lane] = &v[4];
        }
        G::add(p, typename G::Cached{gather(sources[0]), gather(sources[1]), gather(sources[2]),
                                     gather(sources[3])});
    }
};

}  // namespace edhs::inline EDHS_ISA
