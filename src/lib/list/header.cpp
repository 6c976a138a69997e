#include "list/header.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace edhs::list {
namespace {

constexpr Dialect kDialects[] = {Dialect(','), Dialect(';'), Dialect('\t'), Dialect('|'),
                                 Dialect(Dialect::kOneColumn)};

bool is_same_name(std::string_view a, std::string_view b) {
    const auto plain = [](char each) { return each == ' ' || each == '-' ? '_' : in_lower_case(each); };
    return std::ranges::equal(a, b, {}, plain, plain);
}

std::size_t count_filled(const std::vector<std::string>& cells) {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t kMostListed = 20;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i) {
        text += (i == 0 ? "" : ", ") + quoted_text(names[i]);
    }
    return names.size() > kMostListed ? text + ", ..." : text;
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

Header::Header(Dialect dialect, std::string_view line, const Shape& shape)
    : shape_(&shape), dialect_(dialect), names_(dialect.cells(line)), is_verified_(names_.size()) {
    for (const Shape::Place& place : shape.places()) find_column(place);
    if (!fault_) check_needs();
    const auto mark = [this](std::size_t place) {
        if (place != Shape::kNone && columns_[place] != Shape::kNone) is_verified_[columns_[place]] = true;
    };
    for (const Shape::Part& part : shape.parts()) mark(part.place);
    for (std::size_t field = 0; field < std::size(kFieldNames); ++field) {
        if (static_cast<Field>(field) != Field::id) mark(shape.place_of(static_cast<Field>(field)));
    }
}

std::optional<Header> Header::find(std::string_view line, const Shape& shape) {
    for (const Dialect& dialect : kDialects) {
        Header header(dialect, line, shape);
        const auto known = std::ranges::count_if(
            header.names_, [&](std::string_view name) { return header.is_known(name); });
        const bool shows_delimiter = header.names_.size() > 1 || &dialect == std::end(kDialects) - 1;
        if (shows_delimiter && known >= (header.fault_ ? 2 : 1)) return header;
    }
    return std::nullopt;
}

std::optional<Header> Header::suppose(std::string_view line, const Shape& shape) {
    if (!is_utf8(line) || line.starts_with('[') || line.starts_with('{') || may_hold_signature(line))
        return {};
    for (const Dialect& dialect : kDialects) {
        Header header(dialect, line, shape);
        const bool is_only_column = shape.needs() == Needs::message && &dialect == std::end(kDialects) - 1;
        if (header.fault_ && count_filled(header.names_) >= (is_only_column ? 1 : 2)) return header;
    }
    return std::nullopt;
}

bool Header::is_known(std::string_view cell) const {
    const auto is_cell = [cell](std::string_view name) { return is_same_name(name, cell); };
    return std::ranges::any_of(kFieldNames, is_cell) ||
           std::ranges::any_of(shape_->places(), is_cell, &Shape::Place::text);
}

void Header::find_column(const Shape::Place& place) {
    // A name that the user spelt exactly tells "Seat" from "seat".
    const bool exactly = place.is_given && std::ranges::count(names_, place.text) > 0;
    std::size_t& column = columns_.emplace_back(Shape::kNone);
    for (std::size_t i = 0; i < names_.size(); ++i) {
        if (exactly ? names_[i] != place.text : !is_same_name(names_[i], place.text)) continue;
        if (column == Shape::kNone) {
            column = i;
        } else {
            fault_ =
                Error(ErrorKind::malformed,
                      "the column " + quoted_text(place.text) + " is repeated in the header", "keep one");
        }
    }
}

void Header::check_needs() {
    std::vector<std::string> lacking;
    for (std::size_t place = 0; place < columns_.size(); ++place) {
        const Shape::Place& each = shape_->places()[place];
        if (each.is_given && columns_[place] == Shape::kNone) lacking.push_back(each.text);
    }
    const bool lacks_given = !lacking.empty();
    const auto lacks = [this](Field field) {
        const std::size_t place = shape_->place_of(field);
        return place != Shape::kNone && !shape_->places()[place].is_given && columns_[place] == Shape::kNone;
    };
    const bool lacks_key = shape_->needs() == Needs::signature_and_key && lacks(Field::public_key);
    if (lacks_key) lacking.emplace_back(name(Field::public_key));
    if (lacks(Field::signature)) lacking.emplace_back(name(Field::signature));
    if (std::ranges::all_of(kMessageFields, lacks)) lacking.emplace_back(name(Field::message));
    if (lacking.empty()) return;

    const std::string cause = std::string("the header lacks the column") + (lacking.size() > 1 ? "s " : " ") +
                              listed(lacking) + ", and has " + listed(names_);
    if (lacks_given) {
        fault_ = Error(ErrorKind::malformed, cause, "name one of those");
    } else if (lacks_key && lacking.size() == 1) {
        fault_ = Error(ErrorKind::malformed, cause, "add it, take it from another column, or give the key")
                     .with(Remedy::give_public_key);
    } else {
        fault_ = Error(ErrorKind::malformed, cause, "say which column holds each field")
                     .with(Remedy::name_field, lacking.back() + "=COLUMN");
    }
}

bool Header::is_named(std::size_t column, std::string_view name) const {
    return is_same_name(names_[column], name);
}

bool Header::is_title(std::string_view line) const {
    if (shape_->needs() != Needs::message) return !may_hold_signature(line);
    // Any text can be a message, so only its form tells a title from a row.
    const std::vector<std::string> cells = dialect_.cells(line);
    return names_.size() > 1 && (cells.size() < names_.size() || count_filled(cells) < 2);
}

void Header::split(std::string_view row, ParsedRow& out) const {
    dialect_.split(row, names_.size(), out);
    // Two stray quotes make one cell of the rows between them. In a cell that is verified, that spoils the
    // record; in any other, it would hide those rows.
    for (std::size_t column = 0; column < out.members.size(); ++column) {
        const std::string_view cell = out.members[column].text;
        if (is_verified_[column] || (cell.find('\n') == cell.npos && cell.find('\r') == cell.npos)) continue;
        if (!may_hold_signature(cell)) continue;
        out.members.resize(column);
        throw Error(ErrorKind::malformed,
                    "the quote that opens cell " + std::to_string(column + 1) +
                        " runs over several lines, which seem to hold other records",
                    "put a cell that holds a quote in quotes, and double the one within");
    }
}

bool Header::is_header(Members cells) const {
    std::size_t names = 0;
    for (const Member& cell : cells) {
        const std::string_view text = trim_blanks(cell.text);
        if (text.empty()) continue;
        if (std::ranges::none_of(names_, [text](std::string_view name) { return is_same_name(name, text); }))
            return false;
        ++names;
    }
    return names >= std::min<std::size_t>(count_filled(names_), 2);
}

}  // namespace edhs::list
