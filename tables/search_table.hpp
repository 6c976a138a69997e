// The compiled-in table of the truncation search, made by generator/search_table.cpp.
//
// Its entries are U_j = j·2^232·8B, for j from 1 to 2^19, on the Montgomery curve of RFC 7748. The key of a
// point is the lowest 64 bits of its u.
#pragma once

#include <cstdint>

namespace edhs::tables {

inline constexpr unsigned kSearchEntriesLog2 = 19;
/// Sixteen bits for each entry.
inline constexpr std::uint32_t kSearchFilterWords = 1U << (kSearchEntriesLog2 - 2);
/// Five for every four entries.
inline constexpr std::uint32_t kSearchSlots = 5U << (kSearchEntriesLog2 - 2);

constexpr std::uint32_t search_home(std::uint64_t key) {
    return static_cast<std::uint32_t>((key >> 32) * kSearchSlots >> 32);
}

/// Thirteen bits, never all zero.
constexpr std::uint32_t search_tag(std::uint64_t key) { return static_cast<std::uint32_t>(key) % 8191 + 1; }

/// The keys, as a filter in the layout of src/core/truncate/filter.hpp.
const std::uint64_t* search_filter();

/// From key to j. Entry j is 2^19·tag + j − 1, in the first slot from its home on that was still 0 in its
/// turn; the last slot is followed by the first.
const std::uint32_t* search_index();

/// For each width w of 8, 16, 32, 64 and 128, the first w odd multiples of U_1/4w, as u and then v.
const std::uint64_t* search_offsets();

}  // namespace edhs::tables
