// SHA-512 of several short inputs at once, one in each vector lane. For public data.
#pragma once

#include "backend/dispatch.hpp"
#include "base/uint.hpp"

namespace edhs {

struct Sha512Kernels {
    static constexpr unsigned kMostLanes = 8;
    unsigned lanes;

    /// Hashes `lanes` inputs that are padded already, to `blocks` blocks of 128 bytes each, and lie one after
    /// another. A digest comes as the little-endian number that its bytes spell.
    void (*hash)(const std::uint8_t* inputs, std::size_t blocks, UInt<8>* digests);

    static const Sha512Kernels EDHS_EACH_BACKEND;
};

}  // namespace edhs
