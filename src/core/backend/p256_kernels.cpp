#include "backend/p256_kernels.hpp"

#include "backend/isa.hpp"
#include "curve/p256_equations.hpp"
#include "curve/walks.hpp"

namespace edhs {

constinit const P256Kernels P256Kernels::EDHS_ISA = {
    .lift = p256::lift_points<P256Field>,
    .to_affine = p256::to_affine,
    .make_comb = p256::make_comb,
    .check = p256::check_equations<P256Field>,
    .add = p256::add,
    .small_multiple = p256::small_multiple,
    .comb_multiple = p256::comb_multiple,
    .two_multiples = p256::two_multiples,
    .progression = p256::progression,
    .walk = walk_rows<P256Field, 0>,
};

}  // namespace edhs
