// The plain data of pseudo-random walks on Curve25519. truncate/walk_table.hpp says what they are for.
//
// The tables in tables/ depend on every detail of a step, so it is defined on canonical coordinates (u, v):
//
//   - The lowest 8 bits of u choose one of 256 jumps. If that was one of the walker's last two, it takes the
//     next that was not, and the first follows the last.
//   - The jump is added if v is even, and subtracted if v is odd.
//
// So P and −P stay each other's negatives, and count as one point. The price is that a jump can be undone;
// the memory of two jumps leaves only cycles of six steps or more, which a walker enters once in 2^27 steps.
#pragma once

#include "curve/walk_types.hpp"
#include "field/stored.hpp"

namespace edhs {

inline constexpr unsigned kJumpsLog2 = 8;
inline constexpr unsigned kJumps = 1U << kJumpsLog2;

/// Jump j is at 2j, and its negative at 2j + 1.
struct Jumps {
    alignas(32) Stored<2> points[2 * kJumps];
    Word amounts[2 * kJumps];
};

struct Walker {
    AffinePoint point;
    /// Each jump adds its own amount to this, modulo 2^64.
    Word amount;
    std::uint16_t last_jump = kJumps;
    std::uint16_t jump_before = kJumps;
};

/// A walker that stood on a distinguished point, after so many steps of one call.
struct Sighting {
    std::uint32_t walker;
    std::uint32_t steps;
    Word amount;
    Word key;
};

/// Walkers that step together, and share one inversion. Too large for a thread's stack.
struct Herd {
    static constexpr std::size_t kSizeUnit = 8, kMaxSize = 1024;

    std::size_t size;  ///< A multiple of kSizeUnit.
    Walker* walkers;
    /// A point is distinguished if its key, the lowest word of u, has none of these bits.
    Word mask;

    std::size_t sighted;
    Sighting sightings[2 * kMaxSize];
    alignas(64) std::byte scratch[512 * kMaxSize];
};

}  // namespace edhs
