// A big-endian number between bytes and decimal digits. The linker chooses: the library calls GMP, and the
// core on its own has standalone/decimal.cpp.
#pragma once

#include <optional>
#include <string>

#include "edhs/types.hpp"

namespace edhs {

/// With zeros before it to make `length` digits, which must be enough.
std::string to_decimal(ByteView bytes, std::size_t length);

/// Takes digits alone, and gives nothing if the number needs more than `size` bytes.
std::optional<Bytes> from_decimal(std::string_view digits, std::size_t size);

}  // namespace edhs
