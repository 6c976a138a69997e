#include "base/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace edhs {

unsigned available_cores() noexcept {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace edhs
