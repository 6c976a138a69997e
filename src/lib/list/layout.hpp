// What the first lines of a list show: JSON Lines, tokens, a table, or why it is none of these.
#pragma once

#include "list/header.hpp"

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
    /// No record and no header has come. Looks for the cause, which may be a header with other names.
    void give_up(bool more_may_come);

    /// `stray` until it is known.
    [[nodiscard]] RowKind kind() const { return kind_; }
    /// The kind of a line after the preamble, in a list that is no table. JSON and tokens may mix.
    [[nodiscard]] RowKind kind_of(std::string_view line) const;
    [[nodiscard]] const std::optional<Header>& header() const { return header_; }
    [[nodiscard]] std::optional<Header>& header() { return header_; }
    /// The header's first line. A quoted name may hold line breaks.
    [[nodiscard]] std::uint64_t header_begin() const { return header_begin_; }
    /// The last line that was seen and is no record: the header, or a line before the first JSON object.
    [[nodiscard]] std::uint64_t preamble_end() const { return preamble_end_; }
    /// Whether the limit on what may come before the first record is passed.
    [[nodiscard]] bool has_seen_too_much() const { return has_seen_too_much_; }
    /// What is wrong with the list as a whole.
    [[nodiscard]] const std::optional<Error>& fault() const { return fault_; }

private:
    struct Seen {
        std::string text;
        std::uint64_t number;
    };

    bool take_header(std::string_view text, std::uint64_t first, std::uint64_t last);
    bool continue_header(const Row& line);
    void adopt(Header header, std::uint64_t first, std::uint64_t last);
    template <class Test>
    bool suppose_header(std::span<const Seen> lines, Test test);

    const Shape& shape_;
    RowKind kind_ = RowKind::stray;
    std::optional<Header> header_;
    std::optional<Error> fault_;
    std::uint64_t header_begin_ = 0, preamble_end_ = 0;
    std::size_t lines_seen_ = 0;
    bool has_seen_too_much_ = false;
    std::vector<Seen> unexplained_;   // For `give_up`.
    std::optional<Seen> open_quote_;  // The lines from one that left a quote open.
};

}  // namespace edhs::list
