#pragma once

#include <cstdint>
#include <span>

namespace edhs {

/// POSIX's limit for getentropy.
inline constexpr std::size_t kRandomBytesPerCall = 256;

/// Fills `bytes` straight from the system's generator, or throws `Error`. There is no way to seed it.
void fill_random(std::span<std::uint8_t> bytes);

}  // namespace edhs
