// The representations of the back end that is being compiled, from its header in isa/. For *_kernels.cpp
// only. Each of those headers names:
//
//   NarrowField   one element modulo 2^255 − 19
//   WideField     as many elements as a vector holds
//   PairField     the quickest for two independent chains of work
//   PointGroup    the quickest way to work on one Ed25519 point
//   P256Field     as many elements of P-256's field as a vector holds
//   kStepCost     how much longer PointGroup takes to add than one lane of WideField
//   Group448      the quickest way to work on one Ed448 point
#pragma once

#define EDHS_QUOTED(text) #text
#define EDHS_EXPANDED_AND_QUOTED(text) EDHS_QUOTED(text)
// clang-format off
#include EDHS_EXPANDED_AND_QUOTED(backend/isa/EDHS_ISA.hpp)
// clang-format on

namespace edhs::inline EDHS_ISA {

/// How many values of PairField hold two elements.
inline constexpr unsigned kPairChains = PairField::kLanes == 1 ? 2 : 1;

}  // namespace edhs::inline EDHS_ISA
