// An earlier report, to compare a run with.
#pragma once

#include <map>
#include <optional>

#include "bench/timer.hpp"
#include "edhs/types.hpp"

namespace edhs::bench {

inline constexpr std::size_t kMaxBaselineBytes = std::size_t{4} << 20;

struct Baseline {
    std::map<std::string, double> nanoseconds;
    double reference;     ///< The time of `kReferenceRow`.
    std::string backend;  ///< Empty if the report does not say.

    /// By how many percent a row of `run` is slower than it was, with each time taken as a share of its own
    /// run's reference. Nothing if the row is new.
    [[nodiscard]] std::optional<double> change(const Run& run, const Timing& timing) const;
};

/// Reads Google Benchmark's JSON. Of repeated rows the least time counts. Throws `Error` for anything else.
Baseline parse_baseline(ByteView file);

}  // namespace edhs::bench
