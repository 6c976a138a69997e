// File names that survive being copied to Windows and macOS, as a folder of tickets will be.
#pragma once

#include <string>
#include <string_view>

namespace edhs::ticket {

/// What keeps `name`, with a suffix of that size, from being a plain file name everywhere; empty if nothing
/// does.
std::string_view flaw_of_name(std::string_view name, std::size_t suffix_size);

/// One spelling for all the names that differ only in case. `name` is UTF-8.
std::string without_case(std::string_view name);

}  // namespace edhs::ticket
