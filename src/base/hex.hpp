// Hexadecimal for public data: fast, and not constant-time.
#pragma once

#include <optional>
#include <string>

#include "edhs/types.hpp"

namespace edhs {

/// Lower case.
std::string to_hex(ByteView bytes);

/// Decodes exactly two digits, of either case, for each byte of `out`; false for any other text.
[[nodiscard]] bool decode_hex(std::string_view digits, std::span<std::uint8_t> out) noexcept;
std::optional<Bytes> from_hex(std::string_view digits);

}  // namespace edhs
