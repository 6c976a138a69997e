// The plain data that the walks of a search take.
#pragma once

#include "base/uint.hpp"

namespace edhs {

/// A point of odd order on P-256, or on Curve25519 in its Montgomery form, with coordinates below p.
/// No such point has y = 0, so that stands for the point at infinity.
struct AffinePoint {
    U256 x;
    U256 y;

    [[nodiscard]] EDHS_INLINE constexpr bool is_infinity() const { return y.is_zero(); }
};

/// A row has the two points centre ± offset for each offset. Its width is their number, a power of two.
inline constexpr std::size_t kMinRowWidth = 8;
inline constexpr std::size_t kMaxRowWidth = 128;
/// The widest rows that share one inversion; of narrower ones, as many more as hold no more points.
inline constexpr std::size_t kMaxRows = 16;
inline constexpr std::size_t kMaxNarrowRows = 64;
/// The points that `progression` gives at once.
inline constexpr std::size_t kMaxProgression = 128;

/// The strands that an x-only walk advances side by side, and the keys that it gives at once.
inline constexpr std::size_t kStrands = 8;
inline constexpr std::size_t kMaxXOnlyKeys = 512;

/// Where a walk puts its results, and its working memory, which is too large for a thread's stack.
struct WalkBuffer {
    static constexpr std::size_t kMaxKeys = 2 * kMaxRowWidth * kMaxRows;

    /// For each point, a key: 64 bits that depend on its x alone, and so are the same for its negative.
    Word keys[kMaxKeys];
    /// The caller is going to read `lookups[(key >> lookup_shift) * 4]`, so the walk prefetches that.
    const Word* lookups;
    unsigned lookup_shift;
    alignas(64) std::byte scratch[80 * (kMaxRows + 4) * kMaxRowWidth + 1024 * kMaxNarrowRows];
};

struct Rows {
    const AffinePoint* centres;
    std::size_t count;
    const AffinePoint* offsets;
    std::size_t width;
};

/// Gives the keys row by row: first those of centre + offset, then those of centre − offset. No centre or
/// offset may be at infinity. If one of the sums is, it returns false and gives no keys.
using RowWalk = bool (*)(const Rows& rows, WalkBuffer& buffer);

}  // namespace edhs
