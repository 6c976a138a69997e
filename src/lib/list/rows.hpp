// The one reader of lists: it cuts them into rows, one for each record, without parsing those.
#pragma once

#include "list/layout.hpp"
#include "stream/lines.hpp"

namespace edhs::list {

/// What to do about a fault of the whole list, such as a column that the header lacks.
enum class OnFault : std::uint8_t { stop, answer_each_row };

class RowReader final : public RowSource {
public:
    /// Throws `Error` for a shape that makes no sense.
    RowReader(const ListInput& input, const ListShape& shape, Needs needs, OnFault on_fault = OnFault::stop)
        : lines_(input), shape_(shape, needs), layout_(shape_), on_fault_(on_fault) {}
    RowReader(const RowReader&) = delete;
    RowReader& operator=(const RowReader&) = delete;

    Got next(Row& row, Clock::time_point deadline) override;
    [[nodiscard]] double fraction() const override;

    /// Once reading has ended.
    [[nodiscard]] ListSummary summary() const;
    [[nodiscard]] const TextStream& stream() const { return lines_.stream(); }

    // Other threads may use these while reading goes on.
    [[nodiscard]] const Shape& shape() const { return shape_; }
    /// For a row of the kind `table`.
    [[nodiscard]] const Header& header() const { return *layout_.header(); }

private:
    Got next_row(Row& row, Clock::time_point deadline);
    Got next_line(Row& line, Clock::time_point deadline);
    Got find_layout(Clock::time_point deadline);
    Got next_table_row(Row& row, Clock::time_point deadline);

    LineReader lines_;
    Shape shape_;
    Layout layout_;
    OnFault on_fault_;

    Clock::time_point held_since_;             // While the layout is not known.
    std::optional<std::uint64_t> blank_from_;  // Where the present run of blank lines began.
    std::uint64_t single_lines_before_ = 0;    // Before this line, no row has several.
    std::size_t title_lines_ = 0;
    std::optional<std::uint64_t> last_offset_;
};

}  // namespace edhs::list
