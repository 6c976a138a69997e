// x86-64 with BMI2 and ADX, and no vectors.
#pragma once

#include "curve/ed448_groups.hpp"
#include "curve/serial_group.hpp"
#include "field/adx.hpp"
#include "field/p256.hpp"

namespace edhs::inline EDHS_ISA {

using NarrowField = Adx64;
using WideField = Adx64;
using PairField = Adx64;
using PointGroup = SerialGroup<Adx64>;
inline constexpr double kStepCost = 1;
using Group448 = SerialGroup448<Portable448>;
using P256Field = p256::OneLane;

}  // namespace edhs::inline EDHS_ISA
