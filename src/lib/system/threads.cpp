#include "system/threads.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "system/cpu_quota.hpp"
#include "system/platform.hpp"

namespace edhs {
namespace {

rlim_t soft_limit(int resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

}  // namespace

unsigned available_cores() {
    unsigned cores = std::max(1U, std::thread::hardware_concurrency());
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
    return std::min(cores, cpu_quota().value_or(cores));
}

unsigned affordable_threads(unsigned wanted) noexcept {
    // Whatever a thread uses, glibc reserves it a heap of 64 MiB. Further threads get a third of what is
    // allowed, and the rest is for tables and long records.
    constexpr rlim_t kEach = (rlim_t{64} << 20) + kThreadStack;
    const rlim_t further = std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)) / 3 / kEach;
    return static_cast<unsigned>(std::clamp<rlim_t>(wanted, 1, 1 + further));
}

}  // namespace edhs
