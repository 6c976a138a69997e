// Each instruction set's field representations, opened up so that a test can set their limbs.
#pragma once

#include <span>

#include "backend/dispatch.hpp"
#include "base/uint.hpp"

namespace edhs::test {

using RawLimbs = Word[10][8];  // By limb, then by lane.

inline constexpr Word kLargestSmall = (1 << 18) - 1;

struct FieldResults {
    U256 a, sum, difference, negation, product, square, reloaded, fourth_power, small_multiple;
};

/// One representation at one pair of magnitudes.
struct FieldProbe {
    const char* name;
    unsigned lanes, limbs;
    unsigned starts[11];  ///< The position of each limb, and the end of the last.
    Word bounds[2][10];   ///< For a and for b.
    void (*run)(const RawLimbs& a, const RawLimbs& b, FieldResults* results);
};

struct FieldProbes {
    std::span<const FieldProbe> probes;

    static const FieldProbes EDHS_EACH_BACKEND;
};

}  // namespace edhs::test
