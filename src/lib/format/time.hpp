#pragma once

#include <optional>

#include "edhs/time.hpp"

namespace edhs {

/// OpenSSH's YYYYMMDD[HHMM[SS]], in the local time zone unless Z or UTC follows.
std::optional<Time> parse_ssh_time(std::string_view text);

}  // namespace edhs
