// What a benchmark is, and the list of them all. Each area has a file of rows, named *_rows.cpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace edhs::bench {

struct Workload {
    /// Makes call number i, below `calls`, and returns whether the result was right.
    std::function<bool(std::size_t)> call;
    /// The number of distinct calls. Every one is made at least once, so all together must take well under a
    /// second, unless the row is a slow one.
    std::size_t calls;
    /// The operations in one call, such as the signatures of a batch. Times are divided by it.
    std::size_t width = 1;
    /// Set it where the cost depends much on the input, as a search's does: the figure is then an average
    /// over all of the calls, and not the best turn.
    bool uneven = false;
    /// For uneven calls that are long enough to be timed one by one. Their spread is then reported too.
    bool shows_spread = false;
};

struct Row {
    std::string name;
    /// Runs once, and only if the row is selected.
    std::function<Workload()> set_up;
};

using Rows = std::vector<Row>;

/// The row that others are divided by, to compare runs on machines of different speeds.
inline constexpr std::string_view kReferenceRow = "verify/ed25519/libsodium";
Row reference_row();

/// In the order of the report. The slow ones take seconds each.
Rows all_rows(bool with_slow = false);

/// Tells whether a row's name has a match for `filter`, an extended regular expression. Throws `Error` if
/// that is malformed.
std::function<bool(const std::string&)> row_filter(const std::string& filter);

}  // namespace edhs::bench
