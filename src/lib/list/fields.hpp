// A parsed row, with its values at the places that the list's shape gives them.
#pragma once

#include "list/rows.hpp"

namespace edhs::list {

Error second_header_error();

/// One serves a thread for row after row. What it gives is valid until the next `load`.
class Fields {
public:
    explicit Fields(const RowReader& reader);

    /// Throws `Error` if the row is malformed. Its `id` may be known even then.
    void load(const Row& row);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    /// The value at a place of the shape, or null.
    [[nodiscard]] const Member* at(std::size_t place) const {
        return place == Shape::kNone ? nullptr : values_[place];
    }
    [[nodiscard]] const Member* operator[](Field field) const { return at(shape_.place_of(field)); }

    /// The text as it stands; nothing for a field that is missing, null or an empty cell. Throws `Error` for
    /// a value that is no text.
    [[nodiscard]] std::optional<std::string_view> exact(Field field) const {
        const Member* member = (*this)[field];
        if (member == nullptr || member->is_absent()) return std::nullopt;
        if (!member->is_text()) check_other(field, *member);
        return member->text;
    }

    /// The same without blanks around it, and nothing if that leaves none.
    [[nodiscard]] std::optional<std::string_view> word(Field field) const {
        const std::string_view text = trim_blanks(exact(field).value_or(""));
        return text.empty() ? std::nullopt : std::optional(text);
    }

    [[nodiscard]] std::optional<RecordId> id() const;

    /// The field's name in quotes, or that of its source, for an error.
    [[nodiscard]] std::string label(Field field) const;
    /// The error for a record without `field`, which is `what` in words.
    [[nodiscard]] Error lacking(Field field, const std::string& what, std::string hint) const;

    /// Whether the row is a table's header again.
    [[nodiscard]] bool is_second_header() const;

    /// The trimmed text of a value that is no field, if there is one. Throws `Error` if there are several.
    [[nodiscard]] std::optional<std::string_view> extra(std::string_view name) const;

private:
    void find_members();
    void find_cells();
    const Member* follow(std::size_t place, const Member* member);
    void check_other(Field field, const Member& member) const;

    const RowReader& reader_;
    const Shape& shape_;
    RowKind kind_ = RowKind::stray;
    ParsedRow parsed_;
    std::array<std::vector<std::size_t>, 16> places_by_length_;  // Of their member's name, modulo 16.
    std::vector<std::size_t> nested_places_;
    std::vector<const Member*> values_;  // For each place, as is the next.
    std::vector<ParsedRow> nested_;
    std::size_t repeated_ = Shape::kNone;
};

}  // namespace edhs::list
