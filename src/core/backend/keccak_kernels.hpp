// The permutation under SHAKE256. For public data; see hash/shake.hpp.
#pragma once

#include "backend/dispatch.hpp"

namespace edhs {

struct KeccakKernels {
    /// Keccak-f[1600]. The word at (x, y) is state[x + 5y].
    void (*permute)(std::uint64_t (&state)[25]);

    static const KeccakKernels EDHS_EACH_BACKEND;
};

}  // namespace edhs
