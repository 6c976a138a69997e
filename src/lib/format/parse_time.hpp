#pragma once

#include <optional>

#include "edhs/keys.hpp"

namespace edhs {

/// OpenSSH's YYYYMMDD[HHMM[SS]], in UTC if Z or UTC follows. Otherwise it is in the local zone's standard
/// time, in summer too, as OpenSSH 9 reads it.
std::optional<Time> parse_ssh_time(std::string_view text);

}  // namespace edhs
