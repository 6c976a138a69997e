// The arithmetic of P-256, as each instruction set provides it. All of it is variable-time.
#pragma once

#include "backend/dispatch.hpp"
#include "curve/walk_types.hpp"

namespace edhs {

struct P256Kernels {
    /// See curve/p256.hpp. The keys differ between instruction sets.
    AffinePoint (*lift)(const U256& x, bool odd);
    AffinePoint (*combine)(const U256& a, const AffinePoint& p, const U256& b, const AffinePoint& q);
    void (*progression)(const AffinePoint& first, const AffinePoint& step, std::size_t count,
                        AffinePoint* out);
    RowWalk walk;

    static const P256Kernels EDHS_EACH_BACKEND;
};

}  // namespace edhs
