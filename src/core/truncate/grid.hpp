// Baby steps and giant steps, for either curve: walking a grid of points to fill a filter, or to find one of
// them in it.
#pragma once

#include <optional>

#include "curve/walk_types.hpp"
#include "truncate/effort.hpp"
#include "truncate/filter.hpp"

namespace edhs {

/// The points centre(row) + k·H, for each odd k with |k| < 2·width. So a row is 2·width points in steps of
/// 2H, and its centre lies halfway between the middle two.
struct Grid {
    RowWalk walk;
    std::span<const AffinePoint> offsets;  ///< H, 3H, 5H and so on: `width` of them.
    std::uint64_t rows;
    /// Computes at most `kMaxProgression` centres, from row `first` on. Called from any thread.
    std::function<void(std::uint64_t first, std::span<AffinePoint> centres)> centres;
};

/// The point centre(row) + k·H.
struct GridPlace {
    std::uint64_t row;
    std::int64_t k;
};

/// The place whose key is number `index` of the grid.
GridPlace grid_place(std::size_t width, std::uint64_t index);

/// Makes `filter` hold the keys of a grid without the point at infinity. Unless `tags` is empty, it receives
/// the low half of each key.
void fill_filter(const Grid& grid, FilterMemory& filter, Effort& effort, std::span<std::uint32_t> tags = {});

/// Turns a point that the filter may hold into the answer, if it leads to one. The point at infinity comes
/// without a key, and may be a centre (k = 0). Called from any thread.
using HitHandler = std::function<std::optional<U256>(GridPlace place, std::optional<Word> key)>;

/// Walks the grid until `handle` gives an answer.
///
/// The point at infinity is the one special case of the stepping, and it needs no formula. Its place gives
/// the discrete logarithm of the whole grid, which is unique, so no other point can lead to an answer.
std::optional<U256> search_grid(const Grid& grid, const Filter& filter, Effort& effort,
                                const HitHandler& handle);

/// A buffer, not cleared, whose walks prefetch from `filter`.
std::unique_ptr<WalkBuffer> make_walk_buffer(const Filter& filter);

}  // namespace edhs
