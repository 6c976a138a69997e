// What a report says about where it was measured.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace edhs::bench {

struct Cache {
    std::string type;  ///< "Data", "Instruction" or "Unified".
    std::uint64_t level;
    std::uint64_t bytes;
    std::uint64_t sharing;  ///< The CPUs that use it.
};

/// What the system does not tell is "unknown", zero or empty.
struct Machine {
    std::string cpu;
    std::uint64_t megahertz;
    unsigned cores;
    bool frequency_scaling;
    std::vector<Cache> caches;
};

Machine this_machine();

}  // namespace edhs::bench
