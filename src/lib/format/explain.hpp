// Names the cause once reading has failed. Nothing here decides what is accepted.
#pragma once

#include <optional>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// What a text was meant to be. No part of a `secret_key` is ever quoted or copied.
enum class Subject : std::uint8_t { public_key, secret_key, signature, list, payload };

/// What `text` looks like and what to do about it, if it is a mistake that people are known to make. The text
/// is as `decode_text` gives it; of a list, its start will do.
[[nodiscard]] std::optional<Error> explain(Subject subject, ByteView text);

}  // namespace edhs
