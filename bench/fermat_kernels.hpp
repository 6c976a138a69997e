// Inversion by Fermat's little theorem, as each instruction set provides it.
#pragma once

#include "backend/dispatch.hpp"
#include "base/uint.hpp"

namespace edhs::bench {

struct FermatKernels {
    U256 (*invert)(const U256& x);

    static const FermatKernels EDHS_EACH_BACKEND;
};

}  // namespace edhs::bench
