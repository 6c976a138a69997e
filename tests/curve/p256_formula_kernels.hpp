// P-256's formulas in each instruction set's widest field.
#pragma once

#include "backend/dispatch.hpp"
#include "curve/p256_points.hpp"

namespace edhs::test {

struct P256Formulas {
    unsigned lanes;
    /// For each lane: doubles the point, or adds the addend to it, which odd lanes subtract.
    void (*step)(p256::Jacobian* points, const p256::Affine* addends_or_null);

    static const P256Formulas EDHS_EACH_BACKEND;
};

}  // namespace edhs::test
