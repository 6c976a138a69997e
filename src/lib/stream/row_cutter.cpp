#include "stream/row_cutter.hpp"

#include "base/saved_text.hpp"

namespace edhs::stream {

Got RowCutter::next_line(Row& line, Clock::time_point deadline) {
    for (;;) {
        if (const Got got = lines_.next(line, deadline); got != Got::one) return got;
        line.text = without_byte_order_mark(line.text);
        if (dialect_ ? !dialect_->is_blank(line.text) : !trim_blanks(line.text).empty()) break;
        if (!blank_from_) blank_from_ = line.offset;
        if (line.offset - *blank_from_ > kMaxLineSize) {
            throw at_line(
                text().input(), line.number,
                {ErrorKind::limit, "more blank lines in a row than the limit of 16 MiB", "remove them"});
        }
    }
    blank_from_.reset();
    return Got::one;
}

Got RowCutter::next_table_row(Row& row, Clock::time_point deadline) {
    const Dialect& dialect = *dialect_;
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
            throw at_line(text().input(), row.number,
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

void RowCutter::replay() {
    lines_.replay();
    blank_from_.reset();
}

}  // namespace edhs::stream
