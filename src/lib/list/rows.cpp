#include "list/rows.hpp"

#include <algorithm>

namespace edhs::list {
namespace {

using stream::Clock;
using stream::Got;

/// How long a line waits for those that would show what it is: a title for its header, and a first row that
/// ends with a delimiter for the next ones.
constexpr std::chrono::milliseconds kPatience{1000};
constexpr std::size_t kMostMeasuredRows = 1000;

}  // namespace

Got RowReader::next(Row& row, Clock::time_point deadline) {
    const Got got = next_row(row, deadline);
    if (got == Got::end && !last_offset_ && !allows_empty_)
        throw Error(ErrorKind::malformed, text().input().name + " holds no records", layout_hint(shape_));
    if (got != Got::one) return got;
    if (on_fault_ == OnFault::stop && layout_.fault()) throw *summary().fault;
    if (shape_.needs() == Needs::message && row.kind == RowKind::table &&
        header().is_other_header(row.text)) {
        throw stream::at_line(
            text().input(), row.number,
            Error(ErrorKind::malformed, "a second header, with other columns than the first",
                  "where files were joined, give each a run of its own"));
    }
    last_offset_ = row.offset;
    return got;
}

Got RowReader::next_row(Row& row, Clock::time_point deadline) {
    const stream::LineReader& lines = cutter_.lines();
    if (layout_.kind() == RowKind::stray &&
        (lines.is_holding() || lines.next_number() > layout_.preamble_end())) {
        if (const Got got = find_layout(deadline); got != Got::one) return got;
    }
    if (next_of_preamble(row)) return Got::one;
    const Got got = layout_.header() ? next_table_row(row, deadline) : cutter_.next_line(row, deadline);
    if (got == Got::one) row.kind = layout_.header() ? RowKind::table : layout_.kind_of(row.text);
    return got;
}

/// Looks ahead for the first record or the header, and then goes back to the first line that it saw.
Got RowReader::find_layout(Clock::time_point deadline) {
    stream::LineReader& lines = cutter_.lines();
    Got got = Got::one;
    for (Row line; layout_.kind() == RowKind::stray && !layout_.has_seen_too_much(); layout_.see(line)) {
        if ((got = cutter_.next_line(line, deadline)) != Got::one) break;
        if (lines.is_holding()) continue;
        lines.hold();
        held_since_ = Clock::now();
    }
    if (!lines.is_holding() || (got == Got::nothing_yet && Clock::now() - held_since_ < kPatience))
        return got;

    if (layout_.kind() == RowKind::stray) layout_.give_up(got == Got::nothing_yet);
    if (layout_.kind() == RowKind::stray && layout_.has_seen_too_much()) throw *summary().fault;
    if (layout_.header()) cutter_.set_dialect(header().dialect());
    cutter_.replay();
    return Got::one;
}

/// Reads the lines that `find_layout` has seen again, up to the next that is neither a title nor the header.
bool RowReader::next_of_preamble(Row& row) {
    stream::LineReader& lines = cutter_.lines();
    while (lines.next_number() <= layout_.preamble_end()) {
        cutter_.next_line(row, {});
        if (layout_.header() && row.number >= layout_.header_begin()) {
            while (lines.next_number() <= layout_.preamble_end()) lines.next(row, {});
        } else if (layout_.header() && header().is_title(row.text)) {
            ++title_lines_;
        } else {
            row.kind = RowKind::stray;
            return true;
        }
    }
    return false;
}

Got RowReader::next_table_row(Row& row, Clock::time_point deadline) {
    while (is_measuring_) {
        const Got got = cutter_.next_table_row(row, deadline);
        if (got == Got::nothing_yet && (measured_.empty() || Clock::now() - held_since_ < kPatience))
            return got;
        is_measuring_ = got == Got::one;
        if (!is_measuring_) break;
        if (measured_.empty()) held_since_ = Clock::now();
        measured_.emplace_back(row, row.text);
        is_measuring_ = layout_.header()->measure(row.text) && measured_.size() < kMostMeasuredRows &&
                        row.offset - measured_.front().first.offset < stream::kMaxLineSize;
    }
    if (measured_.empty()) return cutter_.next_table_row(row, deadline);
    row = measured_.front().first;
    row.text = given_text_ = std::move(measured_.front().second);
    measured_.pop_front();
    return Got::one;
}

double RowReader::fraction() const {
    const std::uint64_t size = text().input().size.value_or(0);
    return size == 0
               ? 0
               : std::min(1.0, static_cast<double>(last_offset_.value_or(0)) / static_cast<double>(size));
}

ListSummary RowReader::summary() const {
    ListSummary summary{.title_lines = title_lines_};
    if (layout_.fault()) summary.fault = layout_.fault()->in(text().input().name);
    return summary;
}

}  // namespace edhs::list
