// The representations that the instruction set being compiled for works best with. For *_kernels.cpp only.
//
//   NarrowField   one element
//   WideField     as many elements as a vector holds
//   PairField     for two independent chains of work, in kPairChains values
//   PointGroup    the fastest way to work on one point
#pragma once

#include "curve/serial_group.hpp"

#if EDHS_ISA_LEVEL == 0
#include "field/portable.hpp"
#else
#include "field/adx.hpp"
#endif
#if EDHS_ISA_LEVEL >= 2
#include "curve/parallel_group.hpp"
#endif
#if EDHS_ISA_LEVEL == 2
#include "field/avx2_paired.hpp"
#elif EDHS_ISA_LEVEL == 3
#include "field/ifma.hpp"
#endif

namespace edhs::inline EDHS_ISA {

#if EDHS_ISA_LEVEL == 0
using NarrowField = Portable51;
#else
using NarrowField = Adx64;
#endif

#if EDHS_ISA_LEVEL <= 1
using WideField = NarrowField;
using PairField = NarrowField;
using PointGroup = SerialGroup<NarrowField>;
#elif EDHS_ISA_LEVEL == 2
using WideField = Avx2x4;
using PairField = NarrowField;
using PointGroup = ParallelGroup<Avx2Paired>;
#else
using WideField = Ifmax8;
using PairField = Ifmax4;
using PointGroup = ParallelGroup<Ifmax4>;
#endif

inline constexpr unsigned kPairChains = PairField::kLanes == 1 ? 2 : 1;

}  // namespace edhs::inline EDHS_ISA
