#include "system/cpu_quota.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>

namespace edhs {
namespace {

/// No quota reads as "max" in version 2, and as -1 in version 1.
std::optional<unsigned> quota_of_group(const std::string& folder, bool is_version_2) {
    std::int64_t quota = 0, period = 0;
    if (is_version_2) {
        std::ifstream(folder + "/cpu.max") >> quota >> period;
    } else {
        std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<unsigned>(std::min<std::int64_t>((quota - 1) / period + 1, UINT_MAX));
}

}  // namespace

std::optional<unsigned> cpu_quota(const std::string& root) {
    std::optional<unsigned> least;
    std::ifstream groups(root + "/proc/self/cgroup");
    for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                                std::getline(groups, controllers, ':') &&
                                                std::getline(groups, path);) {
        const bool is_version_2 = controllers.empty();
        if (!is_version_2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        const std::string mount = root + (is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
        // A container may see its own group at the top, whatever the path says.
        for (;; path.resize(path.rfind('/'))) {
            if (const std::optional<unsigned> quota = quota_of_group(mount + path, is_version_2)) {
                least = std::min(*quota, least.value_or(UINT_MAX));
            }
            if (!path.starts_with('/')) break;
        }
    }
    return least;
}

}  // namespace edhs
