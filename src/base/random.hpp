#pragma once

#include <cstdint>
#include <span>

namespace edhs {

/// Initialises libsodium, once. Call it before anything else of that library's; throws `Error` on failure.
void require_sodium();

/// Fills `bytes` unpredictably from the system's generator. There is no way to seed it.
void fill_random(std::span<std::uint8_t> bytes);

}  // namespace edhs
