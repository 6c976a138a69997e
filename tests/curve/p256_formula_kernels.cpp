#include "p256_formula_kernels.hpp"

#include "backend/isa.hpp"
#include "curve/p256_formulas.hpp"

namespace edhs::test {
namespace {

using F = P256Field;

void step_lanes(p256::Jacobian* points, const p256::Affine* addends_or_null) {
    const auto coordinate = [points](p256::Element p256::Jacobian::*member) {
        const p256::Element* sources[F::kLanes];
        for (unsigned lane = 0; lane < F::kLanes; ++lane) sources[lane] = &(points[lane].*member);
        return F::keep(F::gather(sources));
    };
    p256::Point<F> point{coordinate(&p256::Jacobian::x), coordinate(&p256::Jacobian::y),
                         coordinate(&p256::Jacobian::z)};
    if (addends_or_null == nullptr) {
        p256::double_point<F>(point);
    } else {
        p256::Addends<F::kLanes> addends;
        for (unsigned lane = 0; lane < F::kLanes; ++lane)
            addends.set(lane, addends_or_null[lane], lane % 2 == 1);
        p256::add_points<F>(point, addends);
    }
    p256::Element x[F::kLanes], y[F::kLanes], z[F::kLanes];
    F::scatter(point.x, x);
    F::scatter(point.y, y);
    F::scatter(point.z, z);
    for (unsigned lane = 0; lane < F::kLanes; ++lane) points[lane] = {x[lane], y[lane], z[lane]};
}

}  // namespace

constinit const P256Formulas P256Formulas::EDHS_ISA = {F::kLanes, step_lanes};

}  // namespace edhs::test
