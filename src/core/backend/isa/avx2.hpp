// x86-64 with AVX2, FMA, BMI2 and ADX.
#pragma once

#include "curve/ed448_groups.hpp"
#include "curve/parallel_group.hpp"
#include "curve/serial_group.hpp"
#include "field/adx.hpp"
#include "field/avx2_448.hpp"
#include "field/fma.hpp"
#include "field/p256_avx2.hpp"

namespace edhs::inline EDHS_ISA {

using NarrowField = Adx64;
using WideField = Fmax4;
using PairField = Adx64;
using PointGroup = ParallelGroup<Fmax4>;
inline constexpr double kStepCost = 1.4;
using Group448 = ParallelGroup448<Avx2x448>;
using P256Field = p256::ManyLanes<p256::Radix29x4>;

}  // namespace edhs::inline EDHS_ISA
