// Public scalars modulo n, the order of P-256.
#pragma once

#include <algorithm>
#include <span>

#include "base/uint.hpp"

namespace edhs::p256 {

inline constexpr U256 kOrder{
    {0xf3b9cac2fc632551, 0xbce6faada7179e84, 0xffffffffffffffff, 0xffffffff00000000}};

/// p − n. Below it, r stands for two x coordinates: r and r + n.
inline constexpr U256 kLeastUnambiguousR{{0x0c46353d039cdaae, 0x4319055358e8617b, 0, 0}};

/// Whether a signature may have `x` as its r or s.
inline bool is_in_range(const U256& x) { return !x.is_zero() && x < kOrder; }

/// From and to 32 big-endian bytes.
inline U256 load_big_endian(const std::uint8_t* bytes) {
    const U256 x = U256::load(bytes);
    return {{__builtin_bswap64(x.w[3]), __builtin_bswap64(x.w[2]), __builtin_bswap64(x.w[1]),
             __builtin_bswap64(x.w[0])}};
}

inline void store_big_endian(const U256& x, std::uint8_t* bytes) {
    x.store(bytes);
    std::reverse(bytes, bytes + 32);
}

/// 1/s modulo n, held as 2^256/s so that multiplying by it is one step of Montgomery's.
struct Reciprocal {
    U256 scaled;
};

/// For scalars that are in range, with one inversion for all.
void invert_all(std::span<const U256> scalars, std::span<Reciprocal> reciprocals);

/// x/s modulo n, for any x.
U256 operator*(const U256& x, const Reciprocal& over_s);

}  // namespace edhs::p256
