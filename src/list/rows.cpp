#include "list/rows.hpp"

#include <algorithm>

#include "base/compiler.hpp"
#include "list/json.hpp"

namespace edhs::list {
namespace {

/// Limits on what may come before the header or the first JSON object.
constexpr std::size_t kMaxLinesBeforeLayout = 1000;

/// How long a first line that could be a title waits for its header, before it is answered as malformed.
constexpr std::chrono::milliseconds kTitlePatience{1000};

constexpr const char* kLayoutHint =
    "write JSON Lines (from an array: jq -c '.[]'), or CSV or TSV under a header such as "
    "public_key,signature,message";

bool begins_json_record(std::string_view line) {
    line = trim_blanks(line);
    return line.starts_with('{') && trim_blanks(line.substr(1)).starts_with('"');
}

}  // namespace

RowReader::RowReader(const Input& input, Shard shard) : lines_(input), shard_(shard) {
    if (shard.count > 1 && !input.size) {
        throw Error(input.name + " is not a regular file, so it cannot be cut into shards",
                    "save it to a file first");
    }
}

std::uint64_t RowReader::shard_start(std::uint32_t shards_before) const {
    return static_cast<std::uint64_t>(uint128{lines_.extent().value_or(0)} * shards_before / shard_.count);
}

Got RowReader::next(Row& row, Clock::time_point deadline) {
    while (!past_shard_) {
        const Got got = next_of_list(row, deadline);
        if (got == Got::end && !has_rows_)
            throw Error(lines_.input().name + " holds no records", kLayoutHint);
        if (got != Got::one) return got;
        has_rows_ = true;

        // Rows before the shard are only counted, which gives the line numbers of the whole file.
        const std::uint64_t begin = shard_start(shard_.index - 1);
        if (row.offset < begin) continue;
        const std::uint64_t end = shard_start(shard_.index);
        if (row.offset < end) {
            fraction_ = static_cast<double>(row.offset - begin) / static_cast<double>(end - begin);
        } else if (shard_.index < shard_.count) {
            past_shard_ = true;
            break;
        }
        return Got::one;
    }
    return Got::end;
}

Got RowReader::next_of_list(Row& row, Clock::time_point deadline) {
    if (layout_ == RowKind::stray && strays_.empty()) {
        const Got got = find_layout(deadline);
        if (got != Got::one && strays_.empty()) return got;
    }
    if (!strays_.empty()) {
        row = {strays_.front(), RowKind::stray};
        strays_.pop_front();
        return Got::one;
    }
    const Got got = table_ ? next_table_row(row, deadline) : next_line(row, deadline);
    row.text = without_byte_order_mark(row.text);
    row.kind = layout_;
    return got;
}

/// The next line that is not blank. Any line may begin with a byte order mark, where files were joined.
Got RowReader::next_line(Line& line, Clock::time_point deadline) {
    for (;;) {
        const Got got = lines_.next(line, deadline);
        if (got != Got::one) return got;
        const std::string_view text = without_byte_order_mark(line.text);
        if (table_ ? !table_->is_blank(text) : !trim_blanks(text).empty()) break;
        if (!blank_from_) blank_from_ = line.offset;
        if (line.offset - *blank_from_ > kMaxLineSize) {
            throw lines_.input().failure(line.number, "more blank lines in a row than the limit of 16 MiB",
                                         "remove them");
        }
    }
    blank_from_.reset();
    return Got::one;
}

/// Reads up to the first JSON object or the header. Text before a header is a title; any other is stray.
Got RowReader::find_layout(Clock::time_point deadline) {
    Line line;
    Got got{};
    while (layout_ == RowKind::stray && (got = next_line(line, deadline)) == Got::one) {
        const std::string_view text = without_byte_order_mark(line.text);
        if (begins_json_record(text)) {
            layout_ = RowKind::json;
            lines_.hold(line);
            lines_.replay();
        } else if ((table_ = Table::from_header(text))) {
            layout_ = RowKind::table;
        } else if (++undecided_count_ > kMaxLinesBeforeLayout || line.offset > kMaxLineSize) {
            throw Error(
                lines_.input().name + " has no JSON object and no header in its first 1000 lines or 16 MiB",
                kLayoutHint);
        } else {
            if (undecided_count_ == 1) undecided_since_ = Clock::now();
            // Sorting a table moves its header down, and that must lose no record in silence.
            undecided_.push_back({{{}, line.number, line.offset}, !may_hold_signature(text)});
        }
    }
    if (got == Got::nothing_yet && Clock::now() - undecided_since_ < kTitlePatience) return got;
    for (const Stray& stray : undecided_) {
        if (table_ && stray.may_be_title) {
            ++title_lines_;
        } else {
            strays_.push_back(stray.line);
        }
    }
    undecided_.clear();
    return got;
}

/// A quoted cell may hold line breaks. If its quote turns out not to close properly, the fault is taken to be
/// the first line's, and the lines after it are read again as rows of their own.
Got RowReader::next_table_row(Line& row, Clock::time_point deadline) {
    for (;;) {
        if (!lines_.is_holding()) {
            const Got got = next_line(row, deadline);
            if (got != Got::one || row.offset < single_lines_until_) return got;
            if (table_->follow_quotes(without_byte_order_mark(row.text), false) != Quotes::open) return got;
            lines_.hold(row);
            last_offset_ = row.offset;
        }
        const Got got = lines_.next(row, deadline);
        if (got == Got::nothing_yet) return got;
        const Quotes quotes = got == Got::end ? Quotes::broken : table_->follow_quotes(row.text, true);
        if (quotes == Quotes::closed) {
            row = lines_.release(row);
            return Got::one;
        }
        if (quotes == Quotes::open) {
            last_offset_ = row.offset;
        } else {
            single_lines_until_ = last_offset_ + 1;
            lines_.replay();
        }
    }
}

void RowReader::parse(const Row& row, ParsedRow& out) const {
    if (row.kind == RowKind::json) return parse_json_object(row.text, out);
    if (row.kind == RowKind::table) return table_->parse_row(row.text, out);
    out.reset({});
    throw Error("neither a JSON object on one line nor a row under a header", kLayoutHint);
}

}  // namespace edhs::list
