// Text that is safe to show. Whatever users supply passes through here on its way to a terminal or to JSON.
#pragma once

#include <string>
#include <string_view>

#include "edhs/types.hpp"

namespace edhs {

inline std::string_view text_of(ByteView bytes) noexcept {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// One character of UTF-8. `size` is 0 where the bytes are not one (overlong and surrogate forms included).
struct Utf8Character {
    char32_t code;
    std::size_t size;
};
Utf8Character first_character(std::string_view text) noexcept;

/// `text` as one line that cannot steer a terminal: control characters, bidirectional overrides and bytes
/// that are not UTF-8 become escapes such as \n or \x1b. Applying it twice changes nothing more.
std::string printable(std::string_view text);

/// `printable(text)` in single quotes, cut short if it is long, for an error message.
std::string quoted_text(std::string_view text);

/// Appends `text` as a JSON string, quotes included. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

}  // namespace edhs
