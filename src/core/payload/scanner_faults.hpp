// What a scanner that types makes of a payload when it is set up wrongly.
#pragma once

#include <string_view>

namespace edhs {

/// Throws an `Error` for base10 with a character before or after it, which could pass for another encoding.
void refuse_stray_character(std::string_view text);

/// For a text that is known to be no payload: throws an `Error` if it shows which setting is to blame.
void blame_scanner(std::string_view text);

}  // namespace edhs
