#include "list/table.hpp"

#include <algorithm>

#include "edhs/error.hpp"

namespace edhs::list {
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

std::string column_name(std::string_view cell) {
    std::string name = in_lower_case(trim_blanks(cell));
    std::ranges::replace(name, ' ', '_');
    std::ranges::replace(name, '-', '_');
    return name;
}

/// Two stray quotes make one cell of the rows between them. In a cell that is verified, that spoils the
/// record; in any other, it would hide those rows.
bool may_hide_records(std::string_view column, std::string_view cell) {
    if (cell.find('\n') == kNowhere && cell.find('\r') == kNowhere) return false;
    return field_named(column).value_or(Field::id) == Field::id && may_hold_signature(cell);
}

}  // namespace

bool may_hold_signature(std::string_view text) {
    std::size_t base64 = 0, hex = 0;
    for (const char character : text) {
        const int lower = character | 0x20;
        const bool digit = character >= '0' && character <= '9';
        const bool symbol = character == '+' || character == '/' || character == '-' || character == '_';
        base64 = digit || symbol || (lower >= 'a' && lower <= 'z') ? base64 + 1 : 0;
        if (character != ' ' && character != ':') hex = digit || (lower >= 'a' && lower <= 'f') ? hex + 1 : 0;
        if (base64 == 75 || hex == 112) return true;
    }
    return false;
}

std::optional<Table> Table::from_header(std::string_view line) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
        Table table(delimiter);
        std::string unescaped;
        unsigned fields = 0;
        std::size_t at = 0;
        while (at <= line.size() && table.columns_.size() < kMaxMembers) {
            const std::optional<std::string_view> cell = table.take_cell(line, at, unescaped);
            if (!cell) break;
            if (field_named(table.columns_.emplace_back(column_name(*cell)))) ++fields;
        }
        if (at > line.size() && fields >= 2) return table;
    }
    return std::nullopt;
}

bool Table::is_blank(std::string_view line) const {
    std::string unescaped;
    for (std::size_t at = 0; at <= line.size();) {
        const char first = at < line.size() ? line[at] : ' ';
        if (first != delimiter_ && first != '"' && first != ' ' && first != '\t') return false;
        const std::optional<std::string_view> cell = take_cell(line, at, unescaped);
        if (!cell || !trim_blanks(*cell).empty()) return false;
    }
    return true;
}

Quotes Table::follow_quotes(std::string_view line, bool inside) const {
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

std::optional<std::string_view> Table::take_cell(std::string_view row, std::size_t& at,
                                                 std::string& unescaped) const {
    const std::size_t open = skip_padding(row, at);
    if (row.substr(open).starts_with('"')) {
        const std::size_t close = find_closing_quote(row, open + 1);
        const std::size_t end = close == kNowhere ? kNowhere : skip_padding(row, close + 1);
        if (end == row.size() || (end != kNowhere && row[end] == delimiter_)) {
            at = end + 1;
            return undouble_quotes(row.substr(open + 1, close - open - 1), unescaped);
        }
        if (delimiter_ != '\t') return std::nullopt;
    }
    const std::string_view cell = row.substr(at, row.find(delimiter_, at) - at);
    at += cell.size() + 1;
    return cell;
}

void Table::parse_row(std::string_view row, ParsedRow& out) const {
    out.reset(row);
    for (std::size_t at = 0, column = 0; at <= row.size(); ++column) {
        const std::optional<std::string_view> cell = take_cell(row, at, out.unescaped);
        if (!cell) {
            throw Error("the quote that opens cell " + std::to_string(column + 1) + " does not close it",
                        "put the whole cell in quotes, and double the quotes within");
        }
        if (column < columns_.size()) {
            if (may_hide_records(columns_[column], *cell)) {
                throw Error("the quote that opens cell " + std::to_string(column + 1) +
                                " runs over several lines, which seem to hold other records",
                            "put a cell that holds a quote in quotes, and double the one within");
            }
            out.members.push_back({columns_[column], *cell, Member::Kind::cell});
        } else if (!trim_blanks(*cell).empty()) {
            throw Error("more cells than the " + std::to_string(columns_.size()) + " of the header",
                        "put a cell that holds the delimiter in quotes");
        }
    }
}

}  // namespace edhs::list
