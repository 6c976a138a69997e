// CSV (RFC 4180) and TSV, with whichever delimiter the header shows.
#pragma once

#include "list/members.hpp"

namespace edhs::list {

/// How a line leaves its row's quotes.
enum class Quotes : std::uint8_t {
    closed,
    open,    ///< The row goes on in the next line.
    broken,  ///< Something other than a delimiter follows a closing quote.
};

/// Whether `text` has a stretch of base64 or hex as long as the shortest signature.
bool may_hold_signature(std::string_view text);

class Table {
public:
    /// The table that `line` is the header of: it must name two fields, in any case, with '_', '-' or a
    /// space.
    static std::optional<Table> from_header(std::string_view line);

    /// Whether `line` is an empty row.
    [[nodiscard]] bool is_blank(std::string_view line) const;

    /// Follows the quotes of `line`, which begins `inside` a quoted cell or else begins a row.
    [[nodiscard]] Quotes follow_quotes(std::string_view line, bool inside) const;

    /// Names the cells of `row` after their columns. Throws `Error` for bad quoting or surplus cells. Between
    /// tabs, bad quoting is taken as text, since many programs write TSV without quoting.
    void parse_row(std::string_view row, ParsedRow& out) const;

private:
    explicit Table(char delimiter) : delimiter_(delimiter) {}

    /// The cell at `at`, which moves past its delimiter; nothing if its quoting is bad.
    std::optional<std::string_view> take_cell(std::string_view row, std::size_t& at,
                                              std::string& unescaped) const;

    char delimiter_;
    std::vector<std::string> columns_;
};

}  // namespace edhs::list
