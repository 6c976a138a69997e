// The arithmetic of P-256, as each instruction set provides it. All of it is variable-time, and exact for all
// points and scalars.
#pragma once

#include "backend/dispatch.hpp"
#include "curve/p256_points.hpp"
#include "edhs/types.hpp"

namespace edhs {

struct P256Kernels {
    /// Gives each point the y that goes with its x, if there is one, and is odd or even as its y was before.
    void (*lift)(AffinePoint* points, std::size_t count);
    /// False unless the coordinates are below p and on the curve.
    bool (*to_affine)(const AffinePoint& integers, p256::Affine& out);
    void (*make_comb)(const p256::Affine& point, p256::Comb& out);

    /// Decides equations of which all have a comb, or none. `base` is G's. Returns how many met a special
    /// case in their lanes, and so were decided singly.
    std::size_t (*check)(const p256::Comb& base, const p256::Equation* equations, std::size_t count,
                         Verdict* verdicts);

    /// For the search; see curve/p256_group.hpp and curve/p256_comb.hpp.
    p256::Jacobian (*add)(const p256::Jacobian& p, const p256::Jacobian& q);
    p256::Jacobian (*small_multiple)(Word k, const p256::Jacobian& p);
    p256::Jacobian (*comb_multiple)(const p256::Comb& comb, const U256& k);
    void (*two_multiples)(const p256::Affine& p, const U256 (&scalars)[2], p256::Jacobian (&out)[2]);
    void (*progression)(const p256::Jacobian& first, const p256::Jacobian& step, std::size_t count,
                        AffinePoint* out);
    /// Its keys differ between instruction sets.
    RowWalk walk;

    static const P256Kernels EDHS_EACH_BACKEND;
};

}  // namespace edhs
