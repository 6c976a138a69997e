// What Ed25519's kernels cost on a back end, for choosing between them. The unit is one lane's addition of an
// affine point, which has seven multiplications. The figures are counts of operations, checked against
// `edhs bench`; one that is off costs time, and never changes a verdict.
#pragma once

#include "curve/ed25519_points.hpp"
#include "tables/tables.hpp"

namespace edhs::ed25519 {

struct Costs {
    unsigned lanes;
    /// The lanes for what is left over: half as many, where the back end has such vectors.
    unsigned fewer_lanes;
    /// A doubling or an addition of one point alone, which waits for the one before.
    double step;

    /// One square root of 250 squarings.
    static constexpr double kDecode = 24;
    /// One `ShortSum` in a lane: 124 doublings, 64 additions, two tables of multiples, and the comb for B.
    static constexpr double kShortSum = 235;

    /// One halving of many, with the other work on its scalars.
    static constexpr double kScalars = 8;

    /// The lanes in which the next of `count` short sums are best evaluated; 1 for straus.hpp.
    [[nodiscard]] EDHS_INLINE constexpr unsigned lanes_for(std::size_t count) const {
        if (count >= lanes) return lanes;
        const unsigned width = count <= fewer_lanes ? fewer_lanes : lanes;
        return in_lanes(width) < alone(count) ? width : 1;
    }

    /// Verifying `count` decoded signatures, each by its own equation.
    [[nodiscard]] EDHS_INLINE constexpr double exact(std::size_t count) const {
        const std::size_t rest = lanes == 1 ? count : count % lanes;
        return static_cast<double>(count) * kScalars + static_cast<double>(count - rest) * kShortSum +
               (lanes_for(rest) == 1 ? alone(rest) : in_lanes(lanes_for(rest)));
    }

    /// A `RunSum` in every lane: 252 doublings and the comb for B, and for each pair 90 additions and two
    /// tables.
    [[nodiscard]] EDHS_INLINE constexpr double run_sums(std::size_t pairs) const {
        return lanes * (250 + 118 * static_cast<double>(pairs));
    }

    /// The shape of a sum: its terms, the bits of all their scalars, and those of the longest.
    struct Sum {
        double terms, bits, longest;
    };

    [[nodiscard]] EDHS_INLINE constexpr double straus(const Sum& sum) const {
        return step * (sum.longest + sum.bits / 5.5 + 8 * sum.terms + 22);
    }
    [[nodiscard]] EDHS_INLINE constexpr double lane_straus(const Sum& sum) const {
        return step * sum.longest * 1.25 + sum.bits * 0.3 + 11 * (sum.terms + lanes / 2.0) + base();
    }
    [[nodiscard]] EDHS_INLINE constexpr double pippenger(const Sum& sum) const {
        double least = 0;
        for (unsigned width = 3; width <= 12; ++width) {
            const double cost = (1.15 * sum.bits + sum.longest * (step + 1.9 * (1U << (width - 1)))) / width;
            if (width == 3 || cost < least) least = cost;
        }
        return step * sum.longest + least + base();
    }

    /// Checking a signature against combs for B and its key, and making the key's.
    EDHS_INLINE static constexpr double comb(unsigned window) {
        return 1.1 * (Comb::digits(window) + Comb::digits(tables::kCombWindow)) + 3;
    }
    [[nodiscard]] EDHS_INLINE constexpr double fill_comb(unsigned window) const {
        return 2.8 * Comb::entries(window) + step * (Comb::kBits + 100);
    }

private:
    [[nodiscard]] EDHS_INLINE constexpr double alone(std::size_t count) const {
        return static_cast<double>(count) * step * 222;
    }
    /// Half of a vector takes half of its time on some processors, and all of it on others.
    [[nodiscard]] EDHS_INLINE constexpr double in_lanes(unsigned width) const {
        return kShortSum * (width == lanes ? lanes : 0.55 * lanes);
    }
    [[nodiscard]] EDHS_INLINE constexpr double base() const {
        return Comb::digits(tables::kCombWindow) + step * lanes;
    }
};

}  // namespace edhs::ed25519
