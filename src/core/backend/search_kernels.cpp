#include "backend/search_kernels.hpp"

#include "backend/isa.hpp"
#include "curve/curve25519.hpp"
#include "curve/herd.hpp"
#include "curve/walks.hpp"

namespace edhs {

constinit const SearchKernels SearchKernels::EDHS_ISA = {
    .ed25519_progression = montgomery_progression<NarrowField>,
    .ed25519_images = shielded<montgomery_images<WideField, NarrowField>>,
    .ed25519_walk = shielded<walk_rows<Field25519<WideField, NarrowField>, kMontgomeryA>>,
    .ed25519_walk_x_only = shielded<walk_x_only<Field25519<WideField, NarrowField>>>,
    .ed25519_roam = shielded<HerdSteps<WideField, NarrowField>::run>,
    .herd_size = std::size_t{16} * WideField::kLanes,
};

}  // namespace edhs
