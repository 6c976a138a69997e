// Finds a list's layout and cuts it into rows, one for each record, without parsing them.
#pragma once

#include <deque>

#include "list/lines.hpp"
#include "list/table.hpp"

namespace edhs::list {

/// Share `index` of `count`, from 1: the rows that begin in that part of the file.
struct Shard {
    std::uint32_t index = 1;
    std::uint32_t count = 1;
};

enum class RowKind : std::uint8_t {
    json,
    table,
    stray,  ///< Text before the first JSON object or the header, that is no title. Its text is not kept.
};

struct Row : Line {
    RowKind kind = RowKind::stray;
};

class RowReader {
public:
    /// Throws for a shard of anything but a regular file.
    explicit RowReader(const Input& input, Shard shard = {});

    /// The shard's next row, valid until the next call. Throws for a list without records, or past a limit.
    Got next(Row& row, Clock::time_point deadline);

    /// Splits a row that `next` gave, or a copy. Throws `Error` if it is malformed. This alone may be called
    /// from other threads while reading goes on.
    void parse(const Row& row, ParsedRow& out) const;

    /// How much of the shard has been read, from 0 to 1; always 0 for a pipe.
    [[nodiscard]] double fraction() const { return fraction_; }

    /// How many lines above the header were skipped.
    [[nodiscard]] std::size_t title_lines() const { return title_lines_; }

private:
    struct Stray {
        Line line;
        bool may_be_title;
    };

    Got next_of_list(Row& row, Clock::time_point deadline);
    Got next_line(Line& line, Clock::time_point deadline);
    Got find_layout(Clock::time_point deadline);
    Got next_table_row(Line& row, Clock::time_point deadline);
    [[nodiscard]] std::uint64_t shard_start(std::uint32_t shards_before) const;

    LineReader lines_;
    Shard shard_;
    RowKind layout_ = RowKind::stray;
    std::optional<Table> table_;

    std::vector<Stray> undecided_;  // Before the layout is known.
    std::size_t undecided_count_ = 0;
    Clock::time_point undecided_since_;
    std::deque<Line> strays_;
    std::size_t title_lines_ = 0;

    std::optional<std::uint64_t> blank_from_;  // Where the present run of blank lines began.
    std::uint64_t last_offset_ = 0;
    std::uint64_t single_lines_until_ = 0;  // Before this offset, no row has several lines.
    bool has_rows_ = false;
    bool past_shard_ = false;
    double fraction_ = 0;
};

}  // namespace edhs::list
