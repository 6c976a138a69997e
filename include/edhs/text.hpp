// Anyone's text, such as a ticket's message, made safe to print.
#pragma once

#include <string>
#include <string_view>

#include "edhs/types.hpp"

namespace edhs {

/// `text` as one line that cannot steer a terminal: control characters, marks of direction, invisible
/// characters and bytes that are not UTF-8 become escapes such as \n or \x1b. Applying it twice changes
/// nothing more.
std::string printable(std::string_view text);

}  // namespace edhs
