// The one reader of lists: it finds the layout, and gives a row for each record, without parsing those.
#pragma once

#include <deque>

#include "list/layout.hpp"
#include "stream/row_cutter.hpp"

namespace edhs::list {

/// What to do about a fault of the whole list, such as a column that the header lacks.
enum class OnFault : std::uint8_t { stop, answer_each_row };

class RowReader final : public stream::RowSource {
public:
    /// Throws `Error` for a shape that makes no sense.
    RowReader(const ListInput& input, const ListShape& shape, Needs needs, OnFault on_fault = OnFault::stop)
        : cutter_(input),
          shape_(shape, needs),
          layout_(shape_),
          on_fault_(on_fault),
          is_measuring_(needs == Needs::message) {}
    RowReader(const RowReader&) = delete;
    RowReader& operator=(const RowReader&) = delete;

    /// Otherwise a list without records is an `Error`.
    void allow_empty() { allows_empty_ = true; }

    stream::Got next(Row& row, stream::Clock::time_point deadline) override;
    [[nodiscard]] double fraction() const override;

    /// Once reading has ended.
    [[nodiscard]] ListSummary summary() const;
    [[nodiscard]] const stream::TextStream& text() const { return cutter_.text(); }

    // Other threads may use these while reading goes on.
    [[nodiscard]] const Shape& shape() const { return shape_; }
    /// For a row of the kind `table`.
    [[nodiscard]] const Header& header() const { return *layout_.header(); }

private:
    stream::Got next_row(Row& row, stream::Clock::time_point deadline);
    stream::Got find_layout(stream::Clock::time_point deadline);
    bool next_of_preamble(Row& row);
    stream::Got next_table_row(Row& row, stream::Clock::time_point deadline);

    stream::RowCutter cutter_;
    Shape shape_;
    Layout layout_;
    OnFault on_fault_;
    bool allows_empty_ = false;

    stream::Clock::time_point held_since_;  // While lines wait for what later ones will show.
    std::size_t title_lines_ = 0;
    std::optional<std::uint64_t> last_offset_;

    // The first rows of a table wait here while its header measures them.
    bool is_measuring_;
    std::deque<std::pair<Row, std::string>> measured_;
    std::string given_text_;
};

}  // namespace edhs::list
