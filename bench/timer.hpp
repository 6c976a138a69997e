// Times rows on a machine that may be doing other things.
#pragma once

#include <cstdint>
#include <optional>

#include "bench/row.hpp"

namespace edhs::bench {

/// How the time of a call varies with its input, in nanoseconds.
struct Spread {
    double deviation, median, longest;
};

struct Timing {
    std::string name;
    double nanoseconds;        ///< Of the thread's CPU time, for one operation.
    std::uint64_t operations;  ///< How many were timed.
    /// What to compare it by, where that is not its run's reference: the one that was measured beside it.
    std::optional<double> reference{};
    std::optional<Spread> spread{};
};

struct Run {
    std::vector<Timing> timings;
    /// The time of `kReferenceRow`, which is measured whether or not it is among the rows.
    double reference;
};

/// Told the row in hand and the fraction done.
using ProgressReport = std::function<void(std::string_view, double)>;

/// Takes about a second for one row, and some 40 seconds for a hundred. Throws `Error` if a call gives a
/// wrong result.
Run measure(const Rows& rows, const ProgressReport& progress);

}  // namespace edhs::bench
