// The syntax of CSV (RFC 4180) and TSV.
//
// libcsv 3.0 looks at each byte: it takes 1,060 ns over a row of 330 bytes where this takes 70, on a Zen 4,
// and that is as long as a signature under a prepared key takes to verify.
#pragma once

#include "stream/members.hpp"

namespace edhs::stream {

/// How a line leaves its row's quotes.
enum class Quotes : std::uint8_t {
    closed,
    open,    ///< The row goes on in the next line.
    broken,  ///< Something other than a delimiter follows a closing quote.
};

class Dialect {
public:
    /// In place of a delimiter: one that no cell holds outside quotes.
    static constexpr char kOneColumn = '\n';

    explicit constexpr Dialect(char delimiter) : delimiter_(delimiter) {}

    /// Whether `line` is an empty row.
    [[nodiscard]] bool is_blank(std::string_view line) const;

    /// Follows the quotes of `line`, which begins `inside` a quoted cell or else begins a row.
    [[nodiscard]] Quotes follow_quotes(std::string_view line, bool inside) const;

    /// Gives the first `columns` cells as members without names. Blank ones may follow, up to `width` cells
    /// in all. Throws `Error` for any more, and for bad quoting. Between tabs, bad quoting is taken as text,
    /// since many programs write TSV without quoting.
    void split(std::string_view row, std::size_t columns, std::size_t width, ParsedRow& out) const;

    /// The first cell of `row` that seems to be made by two stray quotes, from 0. RFC 4180 reads all that
    /// lies between them as one cell, so the sign is that most of its lines are whole rows by themselves.
    [[nodiscard]] std::optional<std::size_t> find_stray_quotes(std::string_view row,
                                                               std::size_t columns) const;

    [[nodiscard]] bool has_too_many_cells(std::string_view line) const;

    /// The trimmed cells of a line that may be no row at all. None if it is not.
    [[nodiscard]] std::vector<std::string> cells(std::string_view line) const;

private:
    /// The cell at `at`, which moves past its delimiter; nothing if its quoting is bad.
    std::optional<Member> take_cell(std::string_view row, std::size_t& at, std::string& unescaped) const;

    [[nodiscard]] bool is_whole_row(std::string_view line, std::size_t columns, bool is_padded) const;

    char delimiter_;
};

}  // namespace edhs::stream
