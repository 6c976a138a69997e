#include "list/layout.hpp"

#include <utility>

#include "format/explain.hpp"
#include "stream/json.hpp"
#include "stream/lines.hpp"

namespace edhs::list {
namespace {

constexpr std::size_t kMaxLinesBeforeLayout = 1000;
constexpr std::size_t kLinesThatExplain = 10;

bool begins_json_record(std::string_view line) {
    line = trim_blanks(line);
    return line.starts_with('{') && trim_blanks(line.substr(1)).starts_with('"');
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
    if (begins_json_record(line.text)) {
        kind_ = RowKind::json;
    } else if (std::optional<Header> header = Header::find(line.text, shape_)) {
        adopt(std::move(*header), line.number);
    } else {
        preamble_end_ = line.number;
        if (lines_seen_ < kLinesThatExplain) first_lines_.push_back({std::string(line.text), line.number});
        has_seen_too_much_ = ++lines_seen_ > kMaxLinesBeforeLayout || line.offset > kMaxLineSize;
    }
}

void Layout::adopt(Header header, std::uint64_t line) {
    kind_ = RowKind::table;
    header_ = std::move(header);
    preamble_end_ = line;
}

void Layout::give_up() {
    const std::vector<Seen> lines = std::exchange(first_lines_, {});
    if (cause_ || lines.empty()) return;
    cause_ = explain(Subject::list, bytes_of(lines[0].text));
    if (trim_blanks(lines[0].text) == "[" || lines[0].text.starts_with("[{")) cause_ = json_array_error();
    if (cause_) return;
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
        if (shape_.needs() != Needs::message && !may_hold_signature(lines[i + 1].text)) continue;
        if (std::optional<Header> header = Header::suppose(lines[i].text, shape_)) {
            return adopt(std::move(*header), lines[i].number);
        }
    }
}

}  // namespace edhs::list
