#include "stream/plain_lines.hpp"

#include <algorithm>
#include <utility>

#include "base/saved_text.hpp"
#include "stream/members.hpp"

namespace edhs::stream {
namespace {

/// Input that gives no row may come without end, and must not hold up the answers to the rows before it.
constexpr std::uint64_t kMostSkippedAtOnce = std::uint64_t{1} << 20;

}  // namespace

Got PlainLines::next(Row& row, Clock::time_point deadline) {
    for (const std::uint64_t from = offset_; offset_ - from < kMostSkippedAtOnce;) {
        const std::string_view rest = stream_.text().substr(start_);
        const auto ending = std::find_if(rest.begin() + std::exchange(searched_, 0), rest.end(),
                                         [](char each) { return each == '\n' || each == '\r'; });
        const auto size = static_cast<std::size_t>(ending - rest.begin());
        const bool is_whole = ending != rest.end();
        if (!is_whole && size <= longest_ && !stream_.has_ended()) {
            searched_ = std::ssize(rest);
            stream_.drop(std::exchange(start_, 0));
            if (!stream_.read(deadline)) return Got::nothing_yet;
            continue;
        }
        if (rest.empty() && has_rows_) return Got::end;
        if (rest.empty())
            throw Error(ErrorKind::malformed, stream_.input().name + " is empty",
                        "give one payload on each line");

        row = {.number = number_,
               .offset = offset_,
               .kind = size > longest_ ? RowKind::too_long : RowKind::line};
        const std::string_view text = without_byte_order_mark(take(size));
        if (row.kind == RowKind::line) row.text = text;
        const std::string_view mark = take(is_whole ? 1 : 0);
        const bool completes_crlf = std::exchange(after_return_, mark == "\r") && size == 0 && mark == "\n";
        if (is_whole && !completes_crlf) ++number_;
        const bool is_blank = row.kind == RowKind::line && trim_blanks(text).empty();
        if (!std::exchange(skipping_, !is_whole) && !is_blank) {
            has_rows_ = true;
            return Got::one;
        }
    }
    return Got::nothing_yet;
}

std::string_view PlainLines::take(std::size_t size) {
    const std::string_view text = stream_.text().substr(start_, size);
    start_ += size;
    offset_ += stream_.size_in_input(text);
    return text;
}

double PlainLines::fraction() const {
    const std::uint64_t size = stream_.input().size.value_or(0);
    return size == 0 ? 0 : std::min(1.0, static_cast<double>(offset_) / static_cast<double>(size));
}

}  // namespace edhs::stream
