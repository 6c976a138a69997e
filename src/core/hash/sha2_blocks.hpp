// What SHA-2 runs on.
#pragma once

#include "backend/sha2_kernels.hpp"

namespace edhs {

template <class W>
const Sha2Functions<W>& sha2_functions() {
    if constexpr (sizeof(W) == 8) {
        return active_kernels<Sha2Kernels>().sha512;
    } else {
        return active_kernels<Sha2Kernels>().sha256;
    }
}

/// Takes `count` blocks of one input into `state`. Each archive defines these for itself. The library calls
/// libcrypto (system/sha2_blocks.cpp), which has assembly for every CPU and knows the SHA instructions; the
/// core alone uses its own kernels (standalone/sha2_blocks.cpp), which take about 1.3 times as long for
/// SHA-512.
void compress_blocks(std::uint32_t (&state)[8], const std::uint8_t* blocks, std::size_t count);
void compress_blocks(std::uint64_t (&state)[8], const std::uint8_t* blocks, std::size_t count);

}  // namespace edhs
