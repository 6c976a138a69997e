// Times rows on a machine that may be doing other things.
#pragma once

#include <cstdint>

#include "bench/row.hpp"

namespace edhs::bench {

struct Timing {
    std::string name;
    double nanoseconds;        ///< For one operation.
    std::uint64_t operations;  ///< How many were timed.
};

struct Run {
    std::vector<Timing> timings;
    double
        reference;  ///< The time of `kReferenceRow`, which is measured whether or not it is among the rows.
};

/// Takes about a second for one row, and some 40 seconds for a hundred. Calls `progress` with the row in hand
/// and the fraction done. Throws `Error` if a call gives a wrong result.
Run measure(const Rows& rows, const std::function<void(std::string_view, double)>& progress);

}  // namespace edhs::bench
