// Ed448's point arithmetic, as each instruction set provides it. All of it is variable-time, for public data.
#pragma once

#include "backend/dispatch.hpp"
#include "curve/ed448_points.hpp"
#include "curve/terms.hpp"

namespace edhs::ed448 {

/// Its scalar has at most 224 bits.
using Term = edhs::Term<Addend, 4>;

struct Kernels {
    void (*decode)(const Encoding (&encodings)[2], Decoded (&points)[2]);

    /// Whether base_scalar·φ(B) and the terms sum to the identity.
    bool (*sums_to_identity)(const UInt<7>& base_scalar, const Term (&terms)[2]);

    static const Kernels EDHS_EACH_BACKEND;
};

}  // namespace edhs::ed448
