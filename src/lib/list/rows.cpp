#include "list/rows.hpp"

#include <algorithm>

#include "base/saved_text.hpp"

namespace edhs::list {
namespace {

/// How long a first line that could be a title waits for its header, before it is answered as malformed.
constexpr std::chrono::milliseconds kTitlePatience{1000};

}  // namespace

Got RowReader::next(Row& row, Clock::time_point deadline) {
    const Got got = next_row(row, deadline);
    if (got == Got::end && !last_offset_)
        throw Error(ErrorKind::malformed, stream().input().name + " holds no records", layout_hint(shape_));
    if (got != Got::one) return got;
    if (on_fault_ == OnFault::stop && layout_.fault()) throw *summary().fault;
    last_offset_ = row.offset;
    return got;
}

Got RowReader::next_row(Row& row, Clock::time_point deadline) {
    if (layout_.kind() == RowKind::stray &&
        (lines_.is_holding() || lines_.next_number() > layout_.preamble_end())) {
        if (const Got got = find_layout(deadline); got != Got::one) return got;
    }
    const std::optional<Header>& header = layout_.header();
    while (lines_.next_number() <= layout_.preamble_end()) {  // These lines are being read again.
        next_line(row, deadline);
        if (header && row.number == layout_.preamble_end()) break;
        if (!header || !header->is_title(row.text)) {
            row.kind = RowKind::stray;
            return Got::one;
        }
        ++title_lines_;
    }
    const Got got = header ? next_table_row(row, deadline) : next_line(row, deadline);
    row.kind = layout_.kind();
    return got;
}

/// The next line that is not blank. Any line may begin with a byte order mark, where files were joined.
Got RowReader::next_line(Row& line, Clock::time_point deadline) {
    const std::optional<Header>& header = layout_.header();
    for (;;) {
        if (const Got got = lines_.next(line, deadline); got != Got::one) return got;
        line.text = without_byte_order_mark(line.text);
        if (header ? !header->dialect().is_blank(line.text) : !trim_blanks(line.text).empty()) break;
        if (!blank_from_) blank_from_ = line.offset;
        if (line.offset - *blank_from_ > kMaxLineSize) {
            throw at_line(
                stream().input(), line.number,
                {ErrorKind::limit, "more blank lines in a row than the limit of 16 MiB", "remove them"});
        }
    }
    blank_from_.reset();
    return Got::one;
}

/// Looks ahead for the first JSON object or the header, and then goes back to the first line that it saw.
Got RowReader::find_layout(Clock::time_point deadline) {
    Got got = Got::one;
    for (Row line; layout_.kind() == RowKind::stray && !layout_.has_seen_too_much(); layout_.see(line)) {
        if ((got = next_line(line, deadline)) != Got::one) break;
        if (lines_.is_holding()) continue;
        lines_.hold();
        held_since_ = Clock::now();
    }
    if (!lines_.is_holding() || (got == Got::nothing_yet && Clock::now() - held_since_ < kTitlePatience))
        return got;

    if (layout_.kind() == RowKind::stray) layout_.give_up();
    if (layout_.kind() == RowKind::stray && layout_.has_seen_too_much()) {
        if (layout_.fault()) throw *summary().fault;
        throw Error(
            ErrorKind::limit,
            stream().input().name + " has no JSON object and no header in its first 1000 lines or 16 MiB",
            layout_hint(shape_));
    }
    lines_.replay();
    blank_from_.reset();
    return Got::one;
}

/// A quoted cell may hold line breaks. If its quote turns out not to close properly, the fault is taken to be
/// the first line's, and the lines after it are read again as rows of their own.
Got RowReader::next_table_row(Row& row, Clock::time_point deadline) {
    const Dialect& dialect = header().dialect();
    for (;;) {
        if (!lines_.is_holding()) {
            const Got got = next_line(row, deadline);
            if (got != Got::one || row.number < single_lines_before_) return got;
            if (dialect.follow_quotes(row.text, false) != Quotes::open) return got;
            lines_.hold();
        }
        const std::uint64_t number = lines_.next_number();
        const Got got = lines_.next(row, deadline);
        if (got == Got::nothing_yet) return got;
        const Quotes quotes = got == Got::end ? Quotes::broken : dialect.follow_quotes(row.text, true);
        row = lines_.held();
        if (row.text.size() > kMaxLineSize) {
            throw at_line(stream().input(), row.number,
                          {ErrorKind::limit, "the row is longer than the limit of 16 MiB",
                           "look for a quote that is not closed"});
        }
        if (quotes == Quotes::closed) {
            lines_.release();
            row.text = without_byte_order_mark(row.text);
            return Got::one;
        }
        if (quotes == Quotes::broken) {
            single_lines_before_ = number;
            lines_.replay();
        }
    }
}

double RowReader::fraction() const {
    const std::uint64_t size = stream().input().size.value_or(0);
    return size == 0
               ? 0
               : std::min(1.0, static_cast<double>(last_offset_.value_or(0)) / static_cast<double>(size));
}

ListSummary RowReader::summary() const {
    ListSummary summary{.title_lines = title_lines_};
    if (layout_.fault()) summary.fault = layout_.fault()->in(stream().input().name);
    return summary;
}

}  // namespace edhs::list
