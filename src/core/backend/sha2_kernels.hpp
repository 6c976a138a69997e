// SHA-256 and SHA-512, of one input or of several in vector lanes. For public data; see hash/sha2.hpp.
#pragma once

#include "backend/dispatch.hpp"
#include "base/compiler.hpp"

namespace edhs {

/// W is the hash's word. A block has 16 words, and a state or a digest has 8.
template <class W>
struct Sha2Functions {
    static constexpr unsigned kMostLanes = 64 / sizeof(W);
    unsigned lanes;

    /// Takes `count` blocks into `state`.
    void (*compress)(W (&state)[8], const std::uint8_t* blocks, std::size_t count);

    /// Hashes `lanes` inputs that are padded already, to `count` blocks each, and lie one after another. So
    /// do the digests. Null if there is only one lane.
    void (*hash_lanes)(const std::uint8_t* inputs, std::size_t count, std::uint8_t* digests);
};

struct Sha2Kernels {
    Sha2Functions<std::uint32_t> sha256;
    Sha2Functions<std::uint64_t> sha512;

    static const Sha2Kernels EDHS_EACH_BACKEND;
};

/// Between a word and its big-endian bytes, in either direction.
EDHS_INLINE std::uint32_t swap_bytes(std::uint32_t word) { return __builtin_bswap32(word); }
EDHS_INLINE std::uint64_t swap_bytes(std::uint64_t word) { return __builtin_bswap64(word); }

}  // namespace edhs
