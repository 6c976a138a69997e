// The walks whose ends a table holds (src/core/truncate/walk_table.hpp). Each depends on its number alone.
#pragma once

#include <functional>
#include <optional>

#include "truncate/walk_table.hpp"

namespace edhs::generator {

using ed25519::Units;
using ed25519::WalkPlan;

/// In place of the end of a walk that left the range, or went round in a cycle.
inline constexpr Units kLost = -1;

/// Takes walks from `next` until it gives none, `width` at a time, and tells `arrive` the absolute value of
/// the logarithm of each one's end.
void take_walks(const WalkPlan& plan, std::size_t width,
                const std::function<std::optional<std::uint32_t>()>& next,
                const std::function<void(std::uint32_t number, Units end)>& arrive);

/// The words of the table that has these ends. Throws if one is not distinguished.
std::vector<Word> table_of(const WalkPlan& plan, std::vector<Units> ends);

}  // namespace edhs::generator
