// Tables of precomputed walks: D. J. Bernstein and T. Lange, "Computing small discrete logarithms faster"
// (2012).
//
// In the terms of ed25519_range.hpp, 8·D is −δ·8B, and the base 8B depends on no key. A walk
// (curve/herd_types.hpp) adds known multiples of that base, each chosen by the point that it stands on, so
// two walks that meet go on together. The table holds the logarithms of the ends of M walks, whose starts are
// spread over the range. A search walks from 8·(D + a·B), and adds each jump to a. Once it has met one of the
// M walks it follows that to its end, ±e·8B, and then δ is a ∓ e. All ends are distinguished points, so only
// those are looked up.
//
// With T bits dropped, δ has 2^(T−4) values, and they give N = 2^(T−5) points up to sign. A walker reaches an
// end within t steps if, for some i < t, its step i meets one of the last t − i points of a stored walk. That
// has the probability M·t²/2N, as long as stored walks have t steps. So the first of W walkers arrives after
// √(πN/2MW) steps on average. If a step takes the time c, and the inversion that a herd shares takes I, then
// W = I/c is best, and the search takes √(2πN·c·I/M).
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "curve/herd_types.hpp"
#include "tables/tables.hpp"
#include "truncate/ed25519_steps.hpp"

namespace edhs::ed25519 {

/// What defines a table.
///
/// Its file is little-endian words. The top 13 bits of an end's key choose a bucket. Word b is the number of
/// entries before bucket b, for b up to 2^13; the entries follow, each bucket's in increasing order. An entry
/// has |e|/unit in its lowest depth − 5 bits, and above those as many of the key's next bits as fit.
struct WalkPlan {
    static constexpr unsigned kBucketsLog2 = 13;
    static constexpr std::size_t kDirectoryWords = (std::size_t{1} << kBucketsLog2) + 1;

    unsigned depth;         ///< T.
    unsigned spacing_log2;  ///< One point in 2^spacing_log2 is distinguished.
    std::uint32_t walks;    ///< A few more than M, since some merge.
    const Word* (*table)();

    /// All logarithms are multiples of this.
    [[nodiscard]] constexpr Units unit() const { return Units{1} << (64 - depth); }
    [[nodiscard]] constexpr std::uint32_t spacing() const { return 1U << spacing_log2; }
    [[nodiscard]] constexpr Word mask() const { return Word{spacing() - 1} << kJumpsLog2; }
    /// A stored walk ends at the first distinguished point after so many steps.
    [[nodiscard]] constexpr std::uint32_t least_steps() const { return 2 * spacing(); }

    [[nodiscard]] static constexpr std::size_t bucket(Word key) {
        return static_cast<std::size_t>(key >> (64 - kBucketsLog2));
    }
    /// For a logarithm from 0 to below kHalfRange.
    [[nodiscard]] constexpr Word entry(Word key, Units logarithm) const {
        return (key << kBucketsLog2 & ~logarithm_bits()) | static_cast<Word>(logarithm / unit());
    }
    [[nodiscard]] constexpr Units logarithm(Word entry) const {
        return static_cast<Units>(entry & logarithm_bits()) * unit();
    }
    [[nodiscard]] constexpr bool may_have_key(Word entry, Word key) const {
        return (entry ^ key << kBucketsLog2) <= logarithm_bits();
    }

private:
    [[nodiscard]] constexpr Word logarithm_bits() const { return (Word{1} << (depth - 5)) - 1; }
};

inline constexpr WalkPlan kWalkPlans[] = {{48, 10, 9 << 15, tables::walks_48},
                                          {56, 14, 9 << 15, tables::walks_56},
                                          {64, 16, 12 << 15, tables::walks_64}};

/// The entries of one bucket of a table.
inline std::span<const Word> bucket_of(const Word* table, std::size_t bucket) {
    const Word* const entries = table + WalkPlan::kDirectoryWords;
    return {entries + static_cast<std::size_t>(table[bucket]),
            entries + static_cast<std::size_t>(table[bucket + 1])};
}

/// The images of amount·8B.
std::vector<AffinePoint> base_images(std::span<const Units> amounts);

std::unique_ptr<Jumps> make_jumps(const WalkPlan& plan);

/// A herd of `walkers`, which must outlive it.
std::unique_ptr<Herd> make_herd(const WalkPlan& plan, std::span<Walker> walkers);

}  // namespace edhs::ed25519
