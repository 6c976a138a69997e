#include "list/layout.hpp"

#include <algorithm>
#include <utility>

#include "format/explain.hpp"
#include "list/jws.hpp"
#include "stream/json.hpp"
#include "stream/lines.hpp"

namespace edhs::list {
namespace {

constexpr std::size_t kMaxLinesBeforeLayout = 1000;

bool begins_json_record(std::string_view line) {
    line = trim_blanks(line);
    return line.starts_with('{') && trim_blanks(line.substr(1)).starts_with('"');
}

bool is_binary(std::string_view line) {
    return std::ranges::any_of(bytes_of(line), [](std::uint8_t byte) { return byte < '\t'; });
}

/// The cause, if it is plain without supposing a header.
template <class Lines>
std::optional<Error> evident_fault(const Lines& lines) {
    const std::string& first = lines.front().text;
    if (trim_blanks(first) == "[" || first.starts_with("[{")) return stream::json_array_error();
    if (std::optional<Error> known = explain(Subject::list, bytes_of(first))) return known;
    for (const auto& [text, number] : lines) {
        if (!has_too_many_columns(text)) continue;
        return Error(ErrorKind::limit,
                     "line " + std::to_string(number) + " has more columns than the limit of 16384",
                     "remove those that are not needed");
    }
    return std::nullopt;
}

}  // namespace

std::string layout_hint(const Shape& shape) {
    return std::string(
               "write JSON Lines (from an array: jq -c '.[]'), or CSV or TSV under a header such as ") +
           (shape.needs() == Needs::message ? "id,message" : "public_key,signature,message");
}

Error stray_error(std::string_view line, const Shape& shape) {
    return explain(Subject::list, bytes_of(line))
        .value_or(Error(ErrorKind::malformed, "neither a JSON object on one line nor a row under a header",
                        layout_hint(shape)));
}

void Layout::see(const Row& line) {
    if (continue_header(line)) return;
    if (begins_json_record(line.text)) {
        kind_ = RowKind::json;
    } else if (shape_.reads(Field::token) && looks_like_token(line.text)) {
        kind_ = RowKind::line;
        preamble_end_ = 0;  // What came before are bad tokens.
    } else if (!take_header(line.text, line.number, line.number)) {
        preamble_end_ = line.number;
        unexplained_.push_back({std::string(line.text), line.number});
        has_seen_too_much_ = ++lines_seen_ > kMaxLinesBeforeLayout || line.offset > stream::kMaxLineSize;
    }
}

RowKind Layout::kind_of(std::string_view line) const {
    if (kind_ == RowKind::line) return RowKind::line;  // A token's sender must not get to write a record.
    if (trim_blanks(line).starts_with('{') || !shape_.reads(Field::token)) return RowKind::json;
    return looks_like_token(line) ? RowKind::line : RowKind::json;
}

/// Whether `line` ends a header of several lines. That is tried first, since it might pass for one alone.
bool Layout::continue_header(const Row& line) {
    if (open_quote_) open_quote_->text.append(1, '\n').append(line.text);
    if (std::ranges::count(line.text, '"') % 2 == 0) return false;
    const std::optional<Seen> before = std::exchange(open_quote_, Seen{std::string(line.text), line.number});
    return before && take_header(before->text, before->number, line.number);
}

bool Layout::take_header(std::string_view text, std::uint64_t first, std::uint64_t last) {
    std::optional<Header> header = Header::find(text, shape_);
    if (header) adopt(std::move(*header), first, last);
    return header.has_value();
}

void Layout::adopt(Header header, std::uint64_t first, std::uint64_t last) {
    kind_ = RowKind::table;
    fault_ = header.fault();
    header_ = std::move(header);
    header_begin_ = first;
    preamble_end_ = last;
}

/// Adopts the first line that could be a header with other names, and for which `test(header, next_line)`
/// holds.
template <class Test>
bool Layout::suppose_header(std::span<const Seen> lines, Test test) {
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
        std::optional<Header> header = Header::suppose(lines[i].text, shape_);
        if (!header || !test(*header, lines[i + 1].text)) continue;
        adopt(std::move(*header), lines[i].number, lines[i].number);
        return true;
    }
    return false;
}

void Layout::give_up(bool more_may_come) {
    const std::vector<Seen> lines = std::exchange(unexplained_, {});
    if (fault_ || lines.empty()) return;
    fault_ = evident_fault(lines);
    if (fault_) return;

    const bool is_signed = shape_.needs() != Needs::message;
    const bool is_text = std::ranges::none_of(lines, is_binary, &Seen::text);
    const auto precedes_signature = [](const Header&, std::string_view next) {
        return may_hold_signature(next);
    };
    const auto precedes_row = [](const Header& header, std::string_view next) { return header.fits(next); };
    const auto precedes_any = [](const Header&, std::string_view) { return true; };
    // A supposed header makes all later lines malformed, so a stray line or two on a pipe must not give one.
    const bool is_found = is_text && ((is_signed && suppose_header(lines, precedes_signature)) ||
                                      (!(is_signed && more_may_come) && suppose_header(lines, precedes_row)));
    if (!has_seen_too_much_) {
        if (is_text && !is_found && !is_signed) suppose_header(lines, precedes_any);
    } else if (is_found) {
        fault_ = Error(fault_->kind(),
                       fault_->what() + std::string("; no other is within the limit of 1000 title lines"),
                       fault_->hint())
                     .with(fault_->remedy(), fault_->remedy_value());
    } else {
        fault_ = Error(ErrorKind::limit,
                       "no JSON object and no header in its first 1000 lines or 16 MiB, which is the limit "
                       "for title lines",
                       "remove the lines above the header, or " + layout_hint(shape_));
    }
}

}  // namespace edhs::list
