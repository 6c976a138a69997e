#include "stream/csv.hpp"

#include <algorithm>

#include "edhs/error.hpp"

namespace edhs::stream {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// The first quote from `at` on that is not doubled.
std::size_t find_closing_quote(std::string_view text, std::size_t at) {
    while ((at = text.find('"', at)) != kNowhere && text.substr(at + 1).starts_with('"')) at += 2;
    return at;
}

std::size_t skip_padding(std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(' ', at), text.size());
}

std::string_view undouble_quotes(std::string_view text, std::string& unescaped) {
    if (text.find('"') == kNowhere) return text;
    const std::size_t start = unescaped.size();
    for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2U : 1U) unescaped += text[i];
    return std::string_view(unescaped).substr(start);
}

}  // namespace

bool Dialect::is_blank(std::string_view line) const {
    if (delimiter_ == kOneColumn) return trim_blanks(line).empty();  // There "" is the empty message.
    std::string unescaped;
    for (std::size_t at = 0; at <= line.size();) {
        const char first = at < line.size() ? line[at] : ' ';
        if (first != delimiter_ && first != '"' && first != ' ' && first != '\t') return false;
        const std::optional<Member> cell = take_cell(line, at, unescaped);
        if (!cell || !trim_blanks(cell->text).empty()) return false;
    }
    return true;
}

Quotes Dialect::follow_quotes(std::string_view line, bool inside) const {
    for (std::size_t at = 0;; inside = false) {
        while (!inside) {  // A quote opens a cell only at its start.
            const std::size_t quote = line.find('"', at);
            if (quote == kNowhere) return Quotes::closed;
            const std::size_t before = line.substr(0, quote).find_last_not_of(' ');
            inside = before == kNowhere || line[before] == delimiter_;
            at = quote + 1;
        }
        at = find_closing_quote(line, at);
        if (at == kNowhere) return Quotes::open;
        at = skip_padding(line, at + 1);
        if (at < line.size() && line[at] != delimiter_) return Quotes::broken;
    }
}

std::optional<Member> Dialect::take_cell(std::string_view row, std::size_t& at,
                                         std::string& unescaped) const {
    const std::size_t open = skip_padding(row, at);
    if (row.substr(open).starts_with('"')) {
        const std::size_t close = find_closing_quote(row, open + 1);
        const std::size_t end = close == kNowhere ? kNowhere : skip_padding(row, close + 1);
        if (end == row.size() || (end != kNowhere && row[end] == delimiter_)) {
            at = end + 1;
            const std::string_view text = undouble_quotes(row.substr(open + 1, close - open - 1), unescaped);
            return Member{{}, text, Member::Kind::cell, true};
        }
        if (delimiter_ != '\t') return std::nullopt;
    }
    const std::string_view cell = row.substr(at, row.find(delimiter_, at) - at);
    at += cell.size() + 1;
    return Member{{}, cell, Member::Kind::cell};
}

void Dialect::split(std::string_view row, std::size_t columns, std::size_t width, ParsedRow& out) const {
    out.reset(row);
    for (std::size_t at = 0, column = 0; at <= row.size(); ++column) {
        const std::optional<Member> cell = take_cell(row, at, out.unescaped);
        if (!cell) {
            throw Error(ErrorKind::malformed,
                        "the quote that opens cell " + std::to_string(column + 1) + " does not close it",
                        "put the whole cell in quotes, and double the quotes within");
        }
        if (column < columns) {
            out.members.push_back(*cell);
        } else if (column >= width || !trim_blanks(cell->text).empty()) {
            throw Error(ErrorKind::malformed,
                        "more cells than the " + std::to_string(columns) + " of the header",
                        "put a cell that holds the delimiter in quotes");
        }
    }
}

std::optional<std::size_t> Dialect::find_stray_quotes(std::string_view row, std::size_t columns) const {
    if (row.find('"') == kNowhere) return std::nullopt;
    std::string unescaped, unquoted(row);
    std::optional<std::size_t> suspect, lone_delimiter;
    std::size_t count = 0;
    bool is_padded = false;
    for (std::size_t at = 0; at <= row.size(); ++count) {
        const std::size_t start = at;
        const std::optional<Member> cell = take_cell(row, at, unescaped);
        if (!cell) return std::nullopt;
        if (count == 1) is_padded = row.substr(start).starts_with(' ');
        if (!cell->is_quoted) continue;
        if (cell->text.size() == 1 && cell->text[0] == delimiter_) lone_delimiter = count;
        if (cell->text.find_first_of("\r\n") == kNowhere) continue;
        unquoted[row.find('"', start)] = unquoted[row.rfind('"', at - 1)] = '\'';
        if (!suspect) suspect = count;
    }
    if (lone_delimiter && count < columns) return lone_delimiter;  // Ditto marks side by side.
    if (!suspect) return std::nullopt;
    // In one column any line is a whole row. Only a doubled quote shows that a program did the quoting.
    if (delimiter_ == kOneColumn) return unescaped.empty() ? suspect : std::nullopt;

    std::size_t lines = 0, whole_rows = 0;
    for (std::string_view rest = unquoted; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (is_blank(line)) continue;
        // Rows may omit their last cells. The first line and the last have those of this row to make them up.
        constexpr std::size_t kTellingCells = 3;
        const bool is_inside = lines++ > 0 && !rest.empty();
        if (is_whole_row(line, std::min({count, columns, is_inside ? kTellingCells : columns}), is_padded))
            ++whole_rows;
    }
    return whole_rows >= 2 && 2 * whole_rows > lines ? suspect : std::nullopt;
}

/// In prose, such as an address, a space follows a comma. Unless the table is padded so, that begins no cell.
bool Dialect::is_whole_row(std::string_view line, std::size_t columns, bool is_padded) const {
    std::string unescaped;
    std::size_t count = 0, filled = 0;
    for (std::size_t at = 0; at <= line.size();) {
        const std::optional<Member> cell = take_cell(line, at, unescaped);
        if (!cell) return false;
        if (count > 0 && cell->is_padded() && !is_padded) continue;
        ++count;
        if (!trim_blanks(cell->text).empty()) ++filled;
    }
    return count >= columns && filled >= 2;
}

bool Dialect::has_too_many_cells(std::string_view line) const {
    return static_cast<std::size_t>(std::ranges::count(line, delimiter_)) >= kMaxMembers &&
           cells(line).empty();
}

std::vector<std::string> Dialect::cells(std::string_view line) const {
    std::vector<std::string> cells;
    std::string unescaped;
    for (std::size_t at = 0; at <= line.size();) {
        const std::optional<Member> cell = take_cell(line, at, unescaped);
        if (!cell || cells.size() == kMaxMembers) return {};
        cells.emplace_back(trim_blanks(cell->text));
    }
    return cells;
}

}  // namespace edhs::stream
