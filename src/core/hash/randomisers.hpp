#pragma once

#include <cstdint>
#include <span>

namespace edhs {

/// Fills `bytes` for a batch equation: unpredictably, with one system call whatever their number. There is no
/// way to seed it, and no state for a forked process to share. Nothing is wiped, so it is not for keys.
void draw_randomisers(std::span<std::uint8_t> bytes);

}  // namespace edhs
