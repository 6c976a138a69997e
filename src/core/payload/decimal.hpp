// A big-endian number between bytes and decimal digits, in about n·log² n steps.
#pragma once

#include <optional>
#include <string>

#include "edhs/types.hpp"

namespace edhs {

inline constexpr std::size_t kMaxDecimalBytes = std::size_t{1} << 22;

/// With zeros before it to make `length` digits, which must be enough.
std::string to_decimal(ByteView bytes, std::size_t length);

/// Takes digits alone, and gives nothing if the number needs more than `size` bytes.
std::optional<Bytes> from_decimal(std::string_view digits, std::size_t size);

}  // namespace edhs
