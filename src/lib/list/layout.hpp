// What the first lines of a list show: JSON Lines, a table, or why it is neither.
#pragma once

#include "list/header.hpp"
#include "stream/row.hpp"

namespace edhs::list {

/// What a list should look like.
std::string layout_hint(const Shape& shape);

/// Why `line`, which stands before the first JSON object or the header, is no record.
Error stray_error(std::string_view line, const Shape& shape);

class Layout {
public:
    explicit Layout(const Shape& shape) : shape_(shape) {}

    /// Looks at the next line that is not blank, until the layout is known.
    void see(const Row& line);
    /// No JSON object and no header has come. Looks for the cause, which may be a header with other names.
    void give_up();

    /// `stray` until it is known.
    [[nodiscard]] RowKind kind() const { return kind_; }
    [[nodiscard]] const std::optional<Header>& header() const { return header_; }
    /// The last line that was seen and is no record: the header, or a line before the first JSON object.
    [[nodiscard]] std::uint64_t preamble_end() const { return preamble_end_; }
    /// Whether the limit on what may come before the first record is passed.
    [[nodiscard]] bool has_seen_too_much() const { return has_seen_too_much_; }
    /// What is wrong with the list as a whole.
    [[nodiscard]] const std::optional<Error>& fault() const { return header_ ? header_->fault() : cause_; }

private:
    struct Seen {
        std::string text;
        std::uint64_t number;
    };

    void adopt(Header header, std::uint64_t line);

    const Shape& shape_;
    RowKind kind_ = RowKind::stray;
    std::optional<Header> header_;
    std::optional<Error> cause_;
    std::uint64_t preamble_end_ = 0;
    std::size_t lines_seen_ = 0;
    bool has_seen_too_much_ = false;
    std::vector<Seen> first_lines_;  // For `give_up`.
};

}  // namespace edhs::list
