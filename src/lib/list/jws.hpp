#pragma once

#include <string_view>

namespace edhs::list {

/// Whether `line` seems meant as a token, though it may be malformed.
bool looks_like_token(std::string_view line);

}  // namespace edhs::list
