#include "list/header.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace edhs::list {
namespace {

constexpr Dialect kDialects[] = {Dialect(','), Dialect(';'), Dialect('\t'), Dialect('|'),
                                 Dialect(Dialect::kOneColumn)};

bool is_same_name(std::string_view a, std::string_view b) {
    const auto plain = [](char each) {
        return each == ' ' || each == '-' || each == '\n' ? '_' : stream::in_lower_case(each);
    };
    return std::ranges::equal(a, b, {}, plain, plain);
}

std::size_t count_filled(const std::vector<std::string>& cells) {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

/// Whether a space follows each delimiter of a header, as in "Order, Name, Seat".
bool is_padded(const Dialect& dialect, std::string_view header) {
    ParsedRow row;
    dialect.split(header, stream::kMaxMembers, stream::kMaxMembers, row);
    const auto is_bare = [](const Member& cell) {
        return !cell.is_quoted && !cell.text.empty() && !cell.is_padded();
    };
    const stream::Members later = stream::Members(row.members).subspan(1);
    return std::ranges::any_of(later, &Member::is_padded) && std::ranges::none_of(later, is_bare);
}

/// A header of one column shows no delimiter, though its rows may end with one, or have further cells.
void take_lone_value(Member& cell) {
    if (cell.is_quoted) return;
    constexpr std::string_view kDelimiters = ",;\t|";
    cell.text = cell.text.substr(0, cell.text.find_last_not_of(kDelimiters) + 1);
    if (cell.text.find_first_of(kDelimiters) == cell.text.npos) return;
    throw Error(ErrorKind::malformed, "more cells than the 1 of the header",
                "put a cell that holds a delimiter in quotes");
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

bool has_too_many_columns(std::string_view line) {
    return std::ranges::any_of(kDialects,
                               [line](const Dialect& each) { return each.has_too_many_cells(line); });
}

Header::Header(Dialect dialect, std::string_view line, const Shape& shape)
    : shape_(&shape), dialect_(dialect), names_(dialect.cells(line)), is_verified_(names_.size()) {
    for (const Shape::Place& place : shape.places()) find_column(place);
    if (!fault_) check_needs();
    is_padded_ = !names_.empty() && is_padded(dialect, line);
    if (column_of(Field::signature) == Shape::kNone) return;
    mark_verified();
    if (shape.reads(Field::token) && shape.place_of(Field::token) != shape.place_of(Field::id))
        columns_[shape.place_of(Field::token)] = Shape::kNone;
}

std::size_t Header::column_of(Field field) const {
    return shape_->reads(field) ? columns_[shape_->place_of(field)] : Shape::kNone;
}

void Header::mark_verified() {
    const auto mark = [this](std::size_t place) {
        if (place != Shape::kNone && columns_[place] != Shape::kNone) is_verified_[columns_[place]] = true;
    };
    for (const Shape::Part& part : shape_->parts()) mark(part.place);
    for (std::size_t index = 0; index < std::size(kFieldNames); ++index) {
        const auto field = static_cast<Field>(index);
        if (field != Field::id && field != Field::token && field != Field::at) mark(shape_->place_of(field));
    }
}

std::optional<Header> Header::find(std::string_view line, const Shape& shape) {
    for (const Dialect& dialect : kDialects) {
        if (dialect.follow_quotes(line, false) == stream::Quotes::open) continue;
        Header header(dialect, line, shape);
        const auto known = std::ranges::count_if(
            header.names_, [&](std::string_view name) { return header.is_known(name); });
        const bool shows_delimiter = header.names_.size() > 1 || &dialect == std::end(kDialects) - 1;
        if (shows_delimiter && known >= (header.fault_ ? 2 : 1)) return header;
    }
    return std::nullopt;
}

std::optional<Header> Header::suppose(std::string_view line, const Shape& shape) {
    if (line.starts_with('[') || line.starts_with('{') || may_hold_signature(line)) return {};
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

/// The fields that a record needs, and that have neither a column nor a source.
std::vector<std::string> Header::lacking_fields() const {
    const auto lacks = [this](Field field) {
        return shape_->reads(field) && !shape_->is_given(field) && column_of(field) == Shape::kNone;
    };
    std::vector<std::string> lacking;
    if (column_of(Field::token) != Shape::kNone && column_of(Field::signature) == Shape::kNone)
        return lacking;
    if (shape_->needs() == Needs::signature_and_key && lacks(Field::public_key))
        lacking.emplace_back(name(Field::public_key));
    if (lacks(Field::signature)) lacking.emplace_back(name(Field::signature));
    if (std::ranges::all_of(kMessageFields, lacks)) lacking.emplace_back(name(Field::message));
    return lacking;
}

void Header::check_needs() {
    std::vector<std::string> lacking;
    for (std::size_t place = 0; place < columns_.size(); ++place) {
        const Shape::Place& each = shape_->places()[place];
        if (each.is_given && columns_[place] == Shape::kNone) lacking.push_back(each.text);
    }
    const bool lacks_given = !lacking.empty();
    for (std::string& field : lacking_fields()) lacking.push_back(std::move(field));
    if (lacking.empty()) return;

    const std::string cause = std::string("lacks the column") + (lacking.size() > 1 ? "s " : " ") +
                              listed(lacking) + ", and has " + listed(names_);
    const bool knows_any =
        std::ranges::any_of(names_, [this](std::string_view each) { return is_known(each); });
    if (lacks_given && !std::ranges::all_of(names_, is_utf8)) {
        fault_ =
            Error(ErrorKind::malformed, "the header is not UTF-8, but perhaps Windows-1252, so it " + cause,
                  "save the list as UTF-8, which spreadsheets call 'CSV UTF-8'");
    } else if (lacks_given) {
        fault_ = Error(ErrorKind::malformed, "the header " + cause, "name one of those");
    } else if (lacking.size() == 1 && lacking[0] == name(Field::public_key)) {
        fault_ = Error(ErrorKind::malformed, "the header " + cause,
                       "add it, take it from another column, or give the key")
                     .with(Remedy::give_public_key);
    } else {
        fault_ = Error(ErrorKind::malformed,
                       (knows_any ? "the header " : "the header has none of the known names: it ") + cause,
                       "say which column holds each field")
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

bool Header::fits(std::string_view line) const {
    return names_.size() > 1 && dialect_.cells(line).size() >= names_.size();
}

bool Header::measure(std::string_view row) {
    const bool is_first = !std::exchange(has_measured_, true);
    ParsedRow cells;
    try {
        dialect_.split(row, stream::kMaxMembers, stream::kMaxMembers, cells);
    } catch (const Error&) {
        return true;  // It is told when its turn comes.
    }
    const std::size_t count = cells.members.size();
    if (count < names_.size()) return !is_first;
    // "Roe, Kim" in every row is no delimiter at the end of every row.
    if (count > names_.size() && !is_padded_ && std::ranges::any_of(cells.members, &Member::is_padded))
        return true;
    width_ = std::min(count, width_.value_or(count));
    return count > names_.size();
}

void Header::split(std::string_view row, ParsedRow& out) const {
    // A signature tells whether its own cells are the right ones. Nothing tells that of cells to be signed.
    const bool is_to_be_signed = shape_->needs() == Needs::message;
    dialect_.split(row, names_.size(), is_to_be_signed ? width_.value_or(names_.size()) : SIZE_MAX, out);
    if (is_to_be_signed && is_padded_) {
        for (Member& cell : out.members) cell.text = cell.is_quoted ? cell.text : trim_blanks(cell.text);
    }
    if (is_to_be_signed && names_.size() == 1 && !shape_->parts().empty())
        take_lone_value(out.members.front());
    const std::optional<std::size_t> stray = is_to_be_signed ? dialect_.find_stray_quotes(row, names_.size())
                                                             : find_hidden_signatures(out.members);
    if (!stray) return;
    out.members.resize(std::min(*stray, out.members.size()));
    const auto breaks = std::max(std::ranges::count(row, '\n'), std::ranges::count(row, '\r'));
    throw Error(ErrorKind::malformed,
                "the quote that opens cell " + std::to_string(*stray + 1) +
                    (breaks == 0 ? " seems to be a stray one"
                                 : " runs over " + std::to_string(breaks + 1) +
                                       " lines, which seem to hold other records"),
                "put a cell that holds a quote in quotes, and double the one within; if the cell is meant "
                "so, use JSON Lines");
}

/// Two stray quotes make one cell of the rows between them. In a cell that is verified, that spoils the
/// record; in any other, it would hide those rows.
std::optional<std::size_t> Header::find_hidden_signatures(stream::Members cells) const {
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const std::string_view cell = cells[column].text;
        if (is_verified_[column] || (cell.find('\n') == cell.npos && cell.find('\r') == cell.npos)) continue;
        if (may_hold_signature(cell)) return column;
    }
    return std::nullopt;
}

bool Header::is_other_header(std::string_view row) const {
    const std::vector<std::string> cells = dialect_.cells(row);
    const auto is_in_row = [&](const std::string& name) {
        return !name.empty() &&
               std::ranges::any_of(cells, [&](const std::string& cell) { return is_same_name(name, cell); });
    };
    // Ticked boxes may repeat their columns' names, so the first column, usually an id, must show its own.
    if (!is_in_row(names_.front()) || std::ranges::equal(cells, names_, is_same_name)) return false;
    const bool is_like_names = cells.size() > 1 && names_.size() > 1 && cells.front() == names_.front() &&
                               row.find_first_of("0123456789") == row.npos;
    return is_like_names || std::ranges::count_if(names_, is_in_row) >= 2;
}

bool Header::is_header(stream::Members cells) const {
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
