#pragma once

#include <optional>
#include <string>

namespace edhs {

/// The least CPU quota of this process's cgroups and those above them, in cores, rounded up. /proc and /sys
/// are looked for under `root`.
std::optional<unsigned> cpu_quota(const std::string& root = {});

}  // namespace edhs
