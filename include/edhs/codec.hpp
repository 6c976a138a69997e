// Hex and base64 with nothing around or between the digits. For public data: they are not constant-time.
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

enum class Base64 : std::uint8_t { padded, url_unpadded };

std::string to_base64(ByteView bytes, Base64 kind = Base64::padded);

/// Either alphabet, padded or not. The spare bits of the last digit must be zero.
std::optional<Bytes> from_base64(std::string_view digits);

}  // namespace edhs
