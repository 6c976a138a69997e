// Hex and base64 with nothing around or between the digits, as nearly every list has them. The tolerant
// decoders of src/format run in constant time for the sake of secrets, and take longer than a batch verifies.
#pragma once

#include <optional>

#include "edhs/types.hpp"

namespace edhs::list {

/// Either alphabet, padded or not. Gives the same bytes as `decode_base64`, or nothing.
std::optional<Bytes> from_plain_base64(std::string_view text);

/// Hex, or else base64 that cannot be meant as hex.
std::optional<Bytes> from_plain_text(std::string_view text);

}  // namespace edhs::list
