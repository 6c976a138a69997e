// Pippenger's bucket method with signed digits, over a group as in straus.hpp.
#pragma once

#include <memory>
#include <span>

#include "curve/terms.hpp"
#include "scalar/recode.hpp"

namespace edhs::inline EDHS_ISA {

template <class G, std::size_t N>
class Pippenger {
public:
    using Point = typename G::Point;
    using Terms = std::span<const Term<typename G::Affine, N>>;

    static Point sum(Terms terms) {
        // A batch has full-size and half-size scalars, so its high windows have fewer terms than its low ones
        // and are best made narrower. reaching[i] counts the terms that need a digit for bit i.
        std::size_t reaching[kBits + 1] = {};
        for (const auto& term : terms) ++reaching[term.scalar.bit_length()];
        for (unsigned i = kBits; i-- > 0;) reaching[i] += reaching[i + 1];

        unsigned starts[kBits + 2] = {};
        unsigned windows = 0;
        for (; starts[windows] <= kBits && reaching[starts[windows]] > 0; ++windows) {
            starts[windows + 1] = starts[windows] + best_width(reaching, starts[windows]);
        }

        const std::unique_ptr<Point[]> buckets(new Point[std::size_t{1} << (kWidest - 1)]);
        Point total = G::identity();
        while (windows-- > 0) {
            const unsigned width = starts[windows + 1] - starts[windows];
            for (unsigned i = 0; i < width; ++i) G::twice(total);
            add_window(total, terms, starts[windows], width, buckets.get());
        }
        return total;
    }

private:
    static constexpr unsigned kBits = 64 * N;
    static constexpr unsigned kWidest = 10;

    /// The width that costs least for each bit that it covers. A bucket costs about three additions to sum.
    static unsigned best_width(const std::size_t* reaching, unsigned start) {
        const auto cost = [&](unsigned width) { return reaching[start] + (std::size_t{3} << (width - 1)); };
        unsigned best = 1;
        for (unsigned width = 2; width <= kWidest && start + width <= kBits + 1; ++width) {
            if (reaching[start + width - 1] == 0) break;
            if (cost(width) * best < cost(best) * width) best = width;
        }
        return best;
    }

    static void add_window(Point& total, Terms terms, unsigned position, unsigned width, Point* buckets) {
        const unsigned count = 1U << (width - 1);
        for (unsigned i = 0; i < count; ++i) buckets[i] = G::identity();
        for (const auto& term : terms) {
            const int digit = booth_digit(term.scalar, position, width);
            if (digit != 0) G::add(buckets[digit_size(digit) - 1], *term.point, (digit < 0) != term.negative);
        }
        // Bucket i − 1 is in the last i running sums, so it is added i times.
        Point running = G::identity();
        for (unsigned i = count; i-- > 0;) {
            G::add(running, G::cached(buckets[i]));
            G::add(total, G::cached(running));
        }
    }
};

}  // namespace edhs::inline EDHS_ISA
