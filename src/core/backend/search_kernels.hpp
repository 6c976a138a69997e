// The arithmetic of the truncation search, as each instruction set provides it. All of it is variable-time.
#pragma once

#include <span>

#include "backend/dispatch.hpp"
#include "curve/ed25519_points.hpp"
#include "curve/herd_types.hpp"

namespace edhs {

struct SearchKernels {
    /// See curve/curve25519.hpp and curve/walks.hpp. The keys are the same on every instruction set.
    void (*ed25519_progression)(const ed25519::Extended& first, const ed25519::Extended& step,
                                std::size_t count, AffinePoint* out);
    void (*ed25519_images)(std::span<const ed25519::Extended> points, AffinePoint* out);
    RowWalk ed25519_walk;
    bool (*ed25519_walk_x_only)(const AffinePoint* first, const U256& stride_x, std::size_t count,
                                WalkBuffer& buffer);
    /// See curve/herd.hpp.
    std::uint32_t (*ed25519_roam)(Herd& herd, const Jumps& jumps, std::uint32_t most_steps);
    /// The walkers whose additions take about as long as their inversion.
    std::size_t herd_size;

    static const SearchKernels EDHS_EACH_BACKEND;
};

}  // namespace edhs
