// The choice between instruction sets, made once for a whole operation.
//
// Each *_kernels.cpp in this folder is compiled once for every instruction set. It defines one table of
// function pointers, as the static member of its `Kernels` struct that is named after the set:
//
//     constinit const VerifyKernels VerifyKernels::EDHS_ISA = {...};
//
// Such a file must not leave behind a copy of a function that other files share, such as a member of
// std::vector<int>, since the linker might pick that copy for all. tests/backend/symbols.sh checks it.
#pragma once

#include "edhs/backend.hpp"

namespace edhs {

template <class Kernels>
const Kernels& active_kernels() {
    switch (active_backend()) {
#ifdef __x86_64__
        case Backend::ifma: return Kernels::ifma;
        case Backend::avx2: return Kernels::avx2;
        case Backend::adx: return Kernels::adx;
#endif
        default: return Kernels::portable;
    }
}

}  // namespace edhs
