// x86-64 with AVX-512 IFMA, and all that avx2.hpp needs.
#pragma once

#include "curve/ed448_groups.hpp"
#include "curve/parallel_group.hpp"
#include "curve/serial_group.hpp"
#include "field/adx.hpp"
#include "field/ifma.hpp"
#include "field/ifma448.hpp"
#include "field/p256_ifma.hpp"

namespace edhs::inline EDHS_ISA {

using NarrowField = Adx64;
using WideField = Ifmax8;
using PairField = Ifmax4;
using PointGroup = ParallelGroup<Ifmax4>;
inline constexpr double kStepCost = 2.2;
using Group448 = ParallelGroup448<Ifmax448>;
using P256Field = p256::ManyLanes<p256::Radix52x8>;

}  // namespace edhs::inline EDHS_ISA
