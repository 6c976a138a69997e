// What a scanner that types makes of a payload when it is set up wrongly.
#pragma once

#include <string_view>

namespace edhs {

/// For a text that is known to be no payload: throws an `Error` if it shows which setting is to blame.
void blame_scanner(std::string_view text);

}  // namespace edhs
