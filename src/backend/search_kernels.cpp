#include "backend/search_kernels.hpp"

#include "backend/isa.hpp"
#include "curve/curve25519.hpp"
#include "curve/p256.hpp"
#include "curve/walks.hpp"

namespace edhs {

constinit const SearchKernels SearchKernels::EDHS_ISA = {
    .ed25519_progression = montgomery_progression<NarrowField>,
    .ed25519_walk = walk_rows<Field25519<WideField, NarrowField>, kMontgomeryA>,
    .ed25519_walk_x_only = walk_x_only<Field25519<WideField, NarrowField>>,
    .p256_lift = p256::lift,
    .p256_combine = p256::combine,
    .p256_progression = p256::progression,
    .p256_walk = walk_rows<p256::WideWalkField, 0>,
};

}  // namespace edhs
