// Any little-endian CPU.
#pragma once

#include "curve/ed448_groups.hpp"
#include "curve/serial_group.hpp"
#include "field/p256.hpp"
#include "field/portable.hpp"

namespace edhs::inline EDHS_ISA {

using NarrowField = PortableField;
using WideField = PortableField;
using PairField = PortableField;
using PointGroup = SerialGroup<PortableField>;
inline constexpr double kStepCost = 1;
using Group448 = SerialGroup448<Portable448>;
using P256Field = p256::OneLane;

}  // namespace edhs::inline EDHS_ISA
