// Straus's algorithm: all terms share one run of doublings, and each adds its signed odd digits along the
// way.
//
// A group G has the types Affine, Point and Cached, and the functions identity(), twice(Point&),
// cached(Point), and add(Point&, Affine or Cached, negative).
#pragma once

#include <span>

#include "curve/inner_loop.hpp"
#include "curve/terms.hpp"
#include "scalar/recode.hpp"

namespace edhs::inline EDHS_ISA {

template <class G, std::size_t N>
class Straus {
public:
    using Affine = typename G::Affine;
    using Cached = typename G::Cached;
    using Point = typename G::Point;

    struct Step {
        const Affine* affine;
        const Cached* cached;
        bool negative;
        const Step* next;
    };

    /// Room for one term. The caller provides it, so that a single verification can stay on the stack.
    struct Scratch {
        Cached odd_multiples[8];
        Step steps[64 * N / 4 + 1];
    };

    /// `scratch` has an element for each term of either kind. Table windows are at least 4 bits.
    static Point sum(std::span<const Term<Affine, N>> terms,
                     std::span<const TableTerm<Affine, N>> table_terms, Scratch* scratch) {
        Schedule schedule;
        for (const auto& term : table_terms) {
            Step* step = (scratch++)->steps;
            for_each_naf_digit(term.scalar, term.window, [&](unsigned position, int digit) {
                const Affine* entry = &term.odd_multiples[digit_size(digit) / 2];
                __builtin_prefetch(entry);
                __builtin_prefetch(reinterpret_cast<const char*>(entry + 1) - 1);
                schedule.insert(position, *step++ = {entry, nullptr, digit < 0});
            });
        }
        for (const auto& term : terms) {
            Scratch& own = *scratch++;
            Step* step = own.steps;
            const unsigned window = term.scalar.bit_length() > kWideFrom ? 5 : 4;
            fill_odd_multiples(*term.point, 1U << (window - 2), own.odd_multiples);
            for_each_naf_digit(term.scalar, window, [&](unsigned position, int digit) {
                const Cached* entry = &own.odd_multiples[digit_size(digit) / 2];
                schedule.insert(position, *step++ = {nullptr, entry, (digit < 0) != term.negative});
            });
        }

        Point total = G::identity();
        for (unsigned position = schedule.end; position-- > 0;) {
            for (const Step* step = schedule.first[position]; step != nullptr; step = step->next) {
                if (step->cached != nullptr) {
                    InnerLoop<G>::add(total, *step->cached, step->negative);
                } else {
                    InnerLoop<G>::add(total, *step->affine, step->negative);
                }
            }
            if (position > 0) InnerLoop<G>::twice(total);
        }
        return Point(total);  // A copy, since the result would be in memory.
    }

private:
    /// A fifth bit of window costs four more table entries and saves one addition in 30 bits of scalar.
    static constexpr unsigned kWideFrom = 160;

    /// The additions that follow each doubling, as lists: most terms have no digit at most positions.
    struct Schedule {
        const Step* first[64 * N + 1] = {};
        unsigned end = 0;

        void insert(unsigned position, Step& step) {
            step.next = first[position];
            first[position] = &step;
            if (position >= end) end = position + 1;
        }
    };

    static void fill_odd_multiples(const Affine& point, unsigned count, Cached* multiples) {
        Point multiple = G::identity();
        if constexpr (requires { G::doubled(point); }) {
            multiples[0] = G::load(point);
            multiple = G::doubled(point);
        } else {
            G::add(multiple, point);
            multiples[0] = G::cached(multiple);
            G::twice(multiple);
        }
        const Cached step = G::cached(multiple);
        for (unsigned i = 1; i < count; ++i) {
            G::add(multiple, i == 1 ? multiples[0] : step);
            multiples[i] = G::cached(multiple);
        }
    }
};

}  // namespace edhs::inline EDHS_ISA
