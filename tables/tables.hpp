// The tables that are compiled in. Each is a file in this folder, made by generator/ from GMP alone. The
// browser's module computes the large ones instead (src/front/web/tables), so each is reached through a
// function.
//
// An Ed25519 point is sixteen little-endian 64-bit words: the lowest 51 bits of y − x, y + x and 2dxy, then
// their next 51 bits, and so on five times; and a zero.
#pragma once

#include <cstdint>

namespace edhs::tables {

inline constexpr unsigned kBaseWindow = 11;
inline constexpr unsigned kBaseOddMultiples = 1U << (kBaseWindow - 2);
inline constexpr unsigned kCombWindow = 9;
inline constexpr unsigned kEd448Window = 9;
inline constexpr unsigned kEd448OddMultiples = 1U << (kEd448Window - 2);

/// The first kBaseOddMultiples odd multiples of B, then those of 2^128·B.
const std::uint64_t* ed25519_odd();

/// 28 rows, where row i is 1, 2, ..., 256 times 2^(9i)·B; and one that goes on from the last, up to 512
/// times.
const std::uint64_t* ed25519_comb();

/// The first kEd448OddMultiples odd multiples of Ed448's B, then those of 2^224·B, on the twisted curve of
/// curve/ed448_points.hpp. A point is eight rows of four words: 56 bits each of y − x, y + x, 2(d − 1)xy
/// and 2.
const std::uint64_t* ed448_odd();

/// The ends of precomputed walks for 48, 56 or 64 dropped bits, made by walk_generator/ in the layout of
/// src/core/truncate/walk_table.hpp. The browser's module has none, and gives null.
const std::uint64_t* walks_48();
const std::uint64_t* walks_56();
const std::uint64_t* walks_64();

}  // namespace edhs::tables
