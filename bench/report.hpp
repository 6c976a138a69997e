// A run and where it was made: as a table, and to and from Google Benchmark's JSON.
#pragma once

#include "bench/baseline.hpp"
#include "edhs/types.hpp"

namespace edhs::bench {

struct Report {
    Run run;
    std::string backend;  ///< Empty if a saved report does not say.
    std::string context;  ///< The JSON object of that name.
};

/// A run that this process has just made.
Report report_of(Run run);

/// Of repeated rows the least time counts. Throws `Error` for anything but a report.
Report parse_report(ByteView file);
/// The same from a file, or from stdin for "-".
Report read_report(const std::string& path);

// With a baseline, which may be null, each row shows its change.

std::string json_report(const Report& report, const Baseline* baseline);
std::string table_report(const Report& report, const Baseline* baseline);

/// `value` with a fixed number of decimals, padded on the left to `width`.
std::string fixed(double value, int decimals, std::size_t width = 0);

}  // namespace edhs::bench
