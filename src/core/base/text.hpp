// UTF-8, and other people's text within our messages.
#pragma once

#include "edhs/text.hpp"

namespace edhs {

bool is_utf8(std::string_view text) noexcept;

/// One character of UTF-8. `size` is 0 where the bytes are not one (overlong and surrogate forms included).
struct Utf8Character {
    char32_t code;
    std::size_t size;
};
Utf8Character first_character(std::string_view text) noexcept;

/// `printable(text)` in single quotes, cut short if it is long, for an error message.
std::string quoted_text(std::string_view text);

}  // namespace edhs
