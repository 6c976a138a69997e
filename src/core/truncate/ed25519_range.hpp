// Where S may lie, and what the compiled-in table says of it. One search and a batch of them share this.
//
// Write S = s0 + 2^251 + δ, where s0 is the n known bits; then δ is a multiple of 2^n, and |δ| ≤ 2^251. With
// D = (s0 + 2^251)·B − R − h·A, the signature can be valid only if 8·(D + δ·B) is the identity.
//
// A table (table.hpp) holds the multiples of 8B that are a gap g apart, over the whole range of δ. So it is
// enough to walk over 8·(D + a·B) for one multiple a of 2^n in each class modulo g, with |a| < g: when the
// point is ±U_j, δ is a ∓ j·g.
#pragma once

#include <algorithm>
#include <optional>

#include "scalar/ed25519_scalar.hpp"
#include "tables/search_table.hpp"
#include "truncate/ed25519_steps.hpp"
#include "truncate/filter.hpp"
#include "truncate/problem.hpp"

namespace edhs::ed25519 {

inline constexpr Units kBuiltInGap = kHalfRange >> tables::kSearchEntriesLog2;

class Range {
public:
    /// One look-up finds all the bits from the gap up, so those that are known among them are only compared.
    explicit Range(const KnownBits& known)
        : known_(known),
          bits_(std::min(known.count(), 251 - tables::kSearchEntriesLog2)),
          middle_(KnownBits(known.value(), bits_).value() + (U256{{1}} << 251)) {}

    /// n, and 2^n.
    [[nodiscard]] unsigned bits() const { return bits_; }
    [[nodiscard]] Units unit() const { return Units{1} << (bits_ - kUnitLog2); }

    /// s0 + 2^251 + δ.
    [[nodiscard]] U256 at(Units delta) const { return middle_ + U256{{0, 0, 0, static_cast<Word>(delta)}}; }

    /// Whether that is a scalar which has the known bits.
    [[nodiscard]] bool admits(Units delta) const {
        return delta >= -kHalfRange && delta <= kHalfRange && at(delta) < kOrder &&
               known_.agree_with(at(delta));
    }

private:
    KnownBits known_;
    unsigned bits_;
    U256 middle_;
};

/// A row spans one gap evenly. One that is too wide for the unit visits more points than it needs to, which
/// does no harm.
inline std::size_t row_width(Units gap, Units unit) {
    return std::clamp(static_cast<std::size_t>(gap / unit / 2), kMinRowWidth, kMaxRowWidth);
}

/// The H of a row (grid.hpp), whose points are at the amounts (k + 1)·H.
inline Units half_step(Units gap, std::size_t width) { return gap / static_cast<Units>(4 * width); }

inline Filter built_in_filter() { return Filter({tables::search_filter(), tables::kSearchFilterWords}); }

inline std::span<const AffinePoint> built_in_offsets(std::size_t width) {
    return {reinterpret_cast<const AffinePoint*>(tables::search_offsets()) + (width - kMinRowWidth), width};
}

EDHS_INLINE void prefetch_index(Word key) {
    __builtin_prefetch(&tables::search_index()[tables::search_home(key)]);
}

/// Offers each δ that the compiled-in index has for the key of the point at `a`, until `accept` takes one.
bool any_indexed(Units a, Word key, const auto& accept) {
    using namespace tables;
    const std::uint32_t* const index = search_index();
    for (std::uint32_t slot = search_home(key); index[slot] != 0; slot = (slot + 1) % kSearchSlots) {
        const std::uint32_t entry = index[slot];
        if (entry >> kSearchEntriesLog2 != search_tag(key)) continue;
        const Units distance = (entry % (1U << kSearchEntriesLog2) + Units{1}) * kBuiltInGap;
        if (accept(a - distance) || accept(a + distance)) return true;
    }
    return false;
}

}  // namespace edhs::ed25519
