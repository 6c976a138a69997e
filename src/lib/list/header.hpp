// A table's header: its delimiter, and the column of each value that a record is made of.
#pragma once

#include "list/shape.hpp"
#include "stream/csv.hpp"

namespace edhs::list {

/// Whether `text` has a stretch of base64 or hex as long as the shortest signature.
bool may_hold_signature(std::string_view text);

using stream::Dialect;

/// Whether `line` has more cells than a header may have, by any delimiter.
bool has_too_many_columns(std::string_view line);

class Header {
public:
    /// `line` as a header, if it names two of the columns that `shape` knows, or all that it needs. Names
    /// match in any case, with '_', '-', a space or a line break.
    static std::optional<Header> find(std::string_view line, const Shape& shape);

    /// For a list in which `find` found none: `line` as a header with other names. It always has a `fault`.
    static std::optional<Header> suppose(std::string_view line, const Shape& shape);

    [[nodiscard]] const Dialect& dialect() const { return dialect_; }
    /// The column of a place of the shape, or `Shape::kNone`.
    [[nodiscard]] std::size_t column_of(std::size_t place) const { return columns_[place]; }
    [[nodiscard]] bool is_named(std::size_t column, std::string_view name) const;
    /// Why no row under it can be a record.
    [[nodiscard]] const std::optional<Error>& fault() const { return fault_; }

    /// Whether a line above the header can be skipped. Sorting a table moves its header down, and that must
    /// lose no record in silence.
    [[nodiscard]] bool is_title(std::string_view line) const;

    /// Whether `line` has a cell for each column, and there are several.
    [[nodiscard]] bool fits(std::string_view line) const;

    /// Some programs end each row with a delimiter, but not the header. A row that ends so when the others do
    /// not has a delimiter in its text. This is shown the first rows, for as long as it returns true.
    bool measure(std::string_view row);

    /// The cells of `row`. Throws `Error` if it is malformed.
    void split(std::string_view row, ParsedRow& out) const;

    /// Whether the cells of a row are a header again, as where files were joined.
    [[nodiscard]] bool is_header(stream::Members cells) const;
    /// Whether `row` is a header with other columns, or another order, by which the rows after it would go.
    [[nodiscard]] bool is_other_header(std::string_view row) const;

private:
    Header(Dialect dialect, std::string_view line, const Shape& shape);

    [[nodiscard]] bool is_known(std::string_view cell) const;
    void find_column(const Shape::Place& place);
    void check_needs();
    [[nodiscard]] std::vector<std::string> lacking_fields() const;
    void mark_verified();
    [[nodiscard]] std::size_t column_of(Field field) const;
    [[nodiscard]] std::optional<std::size_t> find_hidden_signatures(stream::Members cells) const;

    const Shape* shape_;
    Dialect dialect_;
    std::vector<std::string> names_;
    std::vector<std::size_t> columns_;
    std::vector<bool> is_verified_;  // For each column.
    std::optional<Error> fault_;
    std::optional<std::size_t> width_;  // The fewest cells of the rows that were measured.
    bool has_measured_ = false;
    bool is_padded_ = false;  // Then so are its rows.
};

}  // namespace edhs::list
