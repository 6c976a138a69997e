// From lines to rows: blank lines are dropped, and in a table those that a quoted cell spans are joined.
#pragma once

#include "stream/csv.hpp"
#include "stream/lines.hpp"

namespace edhs::stream {

class RowCutter {
public:
    explicit RowCutter(const ListInput& input) : lines_(input) {}

    /// From now on the input is a table.
    void set_dialect(Dialect dialect) { dialect_ = dialect; }

    /// The next line that is not blank. Any line may begin with a byte order mark, where files were joined.
    Got next_line(Row& line, Clock::time_point deadline);

    /// The next row of the table. If a quote turns out not to close properly, the fault is taken to be the
    /// first line's, and the lines after it are read again as rows of their own.
    Got next_table_row(Row& row, Clock::time_point deadline);

    /// Goes back, so that the first line that `lines()` holds comes next.
    void replay();

    [[nodiscard]] LineReader& lines() { return lines_; }
    [[nodiscard]] const TextStream& text() const { return lines_.stream(); }

private:
    LineReader lines_;
    std::optional<Dialect> dialect_;
    std::optional<std::uint64_t> blank_from_;  // Where the present run of blank lines began.
    std::uint64_t single_lines_before_ = 0;    // Before this line, no row has several.
};

}  // namespace edhs::stream
