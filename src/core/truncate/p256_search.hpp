#pragma once

#include "truncate/effort.hpp"
#include "truncate/problem.hpp"

namespace edhs::p256 {

/// An ECDSA signature without its s, and with its message hashed away.
struct Incomplete {
    ByteView key;  ///< SEC 1, unchecked.
    U256 r;        ///< From p − n to n − 1.
    U256 digest;
};

/// Whether a signature that was prepared for truncation can have this r, and an s with these bits.
bool may_be_prepared(const U256& r, const KnownBits& known);

/// The `memory_limit` with which `search` is fastest. It takes up to 768 KiB under any limit.
std::size_t search_memory(const KnownBits& known);

/// Finds the s below 2^255 that has the known bits, from 208 to 255 of them, and makes the signature valid.
Solution search(const Incomplete& signature, const KnownBits& known, std::size_t memory_limit,
                Effort& effort);

}  // namespace edhs::p256
