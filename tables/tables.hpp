// The tables that are compiled in. Each is a file in this folder, made by generator/ from GMP alone.
//
// An Ed25519 point is 128 bytes: four rows of four little-endian 64-bit words, where row i holds word i of
// y − x, y + x, 2dxy and −2dxy.
#pragma once

#include <cstdint>

namespace edhs::tables {

inline constexpr unsigned kBaseWindow = 11;
inline constexpr unsigned kBaseOddMultiples = 1U << (kBaseWindow - 2);
inline constexpr unsigned kCombWindow = 8;
inline constexpr unsigned kEd448Window = 9;
inline constexpr unsigned kEd448OddMultiples = 1U << (kEd448Window - 2);

}  // namespace edhs::tables

extern "C" {

/// The first kBaseOddMultiples odd multiples of B, then those of 2^128·B.
extern const std::uint64_t edhs_table_ed25519_odd[];

/// 32 rows; row i is 1, 2, ..., 128 times 2^(8i)·B.
extern const std::uint64_t edhs_table_ed25519_comb[];

/// The first kEd448OddMultiples odd multiples of Ed448's B, then those of 2^224·B, on the twisted curve of
/// curve/ed448_points.hpp. A point is eight rows of four words: 56 bits each of y − x, y + x, 2(d − 1)xy
/// and 2.
extern const std::uint64_t edhs_table_ed448_odd[];
}
