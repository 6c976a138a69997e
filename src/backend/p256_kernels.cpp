#include "backend/p256_kernels.hpp"

#include "curve/p256.hpp"
#include "curve/walks.hpp"

namespace edhs {

constinit const P256Kernels P256Kernels::EDHS_ISA = {
    .lift = p256::lift,
    .combine = p256::combine,
    .progression = p256::progression,
    .walk = walk_rows<p256::WideWalkField, 0>,
};

}  // namespace edhs
