// A run as text. With a baseline, which may be null, each row shows its change.
#pragma once

#include "bench/baseline.hpp"

namespace edhs::bench {

/// Google Benchmark's JSON.
std::string json_report(const Run& run, const Baseline* baseline);

/// A table, in which rows that are more than `tolerance` percent slower are marked.
std::string table_report(const Run& run, const Baseline* baseline, double tolerance);

/// `value` with a fixed number of decimals, padded on the left to `width`.
std::string fixed(double value, int decimals, std::size_t width = 0);

}  // namespace edhs::bench
