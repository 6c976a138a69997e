#pragma once

#include "edhs/types.hpp"

namespace edhs {

/// Fills `bytes` from a hash of a fresh seed and of `subject`. Whoever chose the subject cannot foresee them
/// while the system's generator works, and cannot fit the subject to them if it fails. There is no state for
/// a forked process to share. Nothing is wiped, so this is not for keys.
void draw_randomisers(ByteView subject, std::span<std::uint8_t> bytes);

}  // namespace edhs
