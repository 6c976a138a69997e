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

/// The values that s may have: first + t·2^shift, for t below 2^size_log2, which is at most 2^48.
struct Range {
    U256 first;
    unsigned shift;
    unsigned size_log2;

    /// A prepared s is below 2^255, and has lost its high bits.
    static Range with_low_bits(const KnownBits& known) {
        return {known.value(), known.count(), 255 - known.count()};
    }
};

/// The `memory_limit` with which `search` is fastest. It takes up to 768 KiB under any limit.
std::size_t search_memory(const Range& range);

/// Finds the s in `range` that makes the signature valid.
Solution search(const Incomplete& signature, const Range& range, std::size_t memory_limit, Effort& effort);

}  // namespace edhs::p256
