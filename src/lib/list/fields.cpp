#include "list/fields.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "stream/json.hpp"

namespace edhs::list {
namespace {

Error repeated_error(std::string_view name) {
    return Error(ErrorKind::malformed, "the field " + quoted_text(name) + " is repeated");
}

}  // namespace

Error second_header_error() {
    return Error(ErrorKind::malformed, "a second header",
                 "where files are joined, leave out all headers but the first: tail -n +2");
}

Fields::Fields(const RowReader& reader)
    : reader_(reader), shape_(reader.shape()), values_(shape_.places().size()), nested_(values_.size()) {
    for (std::size_t place = 0; place < values_.size(); ++place) {
        places_by_length_[shape_.places()[place].member.size() % 16].push_back(place);
        if (!shape_.places()[place].path.empty()) nested_places_.push_back(place);
    }
}

void Fields::load(const Row& row) {
    kind_ = row.kind;
    repeated_ = Shape::kNone;
    std::ranges::fill(values_, nullptr);
    if (kind_ == RowKind::stray) throw stray_error(row.text, shape_);
    if (kind_ == RowKind::line) {
        parsed_.members.assign(1, {name(Field::token), row.text, Member::Kind::string});
        values_[shape_.place_of(Field::token)] = parsed_.members.data();
        return;
    }

    const bool is_json = kind_ == RowKind::json;
    try {
        is_json ? stream::parse_json_object(row.text, parsed_) : reader_.header().split(row.text, parsed_);
    } catch (const Error&) {
        is_json ? find_members() : find_cells();  // For the id, if it came before the fault.
        throw;
    }
    is_json ? find_members() : find_cells();
    if (repeated_ != Shape::kNone) throw repeated_error(shape_.places()[repeated_].text);
}

void Fields::find_members() {
    for (const Member& member : parsed_.members) {
        for (const std::size_t place : places_by_length_[member.name.size() % 16]) {
            if (shape_.places()[place].member != member.name) continue;
            if (values_[place] != nullptr) {
                repeated_ = place;
            } else {
                values_[place] = &member;
            }
        }
    }
    for (const std::size_t place : nested_places_) values_[place] = follow(place, values_[place]);
}

/// Goes down a JSON Pointer from the outer object's `member`.
const Member* Fields::follow(std::size_t place, const Member* member) {
    ParsedRow& inner = nested_[place];
    for (const std::string& step : shape_.places()[place].path) {
        if (member == nullptr || member->kind != Member::Kind::container) return nullptr;
        const bool is_array = member->text.starts_with('[');
        stream::parse_json_container(member->text,
                                     inner);  // A container's text is the row's, so this leaves it whole.
        member = nullptr;
        for (std::size_t i = 0; i < inner.members.size(); ++i) {
            if (is_array ? step != std::to_string(i) : step != inner.members[i].name) continue;
            if (member != nullptr) repeated_ = place;
            member = &inner.members[i];
        }
    }
    return member;
}

void Fields::find_cells() {
    const Header& header = reader_.header();
    for (std::size_t place = 0; place < values_.size(); ++place) {
        const std::size_t column = header.column_of(place);
        if (column < parsed_.members.size()) values_[place] = &parsed_.members[column];
    }
    if (header.fault()) throw Error(*header.fault());
}

void Fields::check_other(Field field, const Member& member) const {
    if ((field == Field::bits || field == Field::at) && member.kind == Member::Kind::number) return;
    throw Error(ErrorKind::malformed,
                label(field) + (field == Field::bits ? " is not a number" : " is not a string"),
                field == Field::message ? "a template takes any other value as it is written" : "");
}

std::optional<RecordId> Fields::id() const {
    const Member* id = (*this)[Field::id];
    if (id == nullptr || id->is_absent()) return std::nullopt;
    return RecordId{std::string(id->kind == Member::Kind::cell ? trim_blanks(id->text) : id->text),
                    id->kind == Member::Kind::number};
}

std::string Fields::label(Field field) const {
    const std::size_t place = shape_.place_of(field);
    return quoted_text(place == Shape::kNone ? name(field) : shape_.places()[place].text);
}

Error Fields::lacking(Field field, const std::string& what, std::string hint) const {
    if (shape_.is_given(field)) return Error(ErrorKind::malformed, "no " + what + " at " + label(field));
    return Error(ErrorKind::malformed, "no " + what, std::move(hint));
}

bool Fields::is_second_header() const {
    return kind_ == RowKind::table && reader_.header().is_header(parsed_.members);
}

std::optional<std::string_view> Fields::extra(std::string_view name) const {
    const Member* found = nullptr;
    for (std::size_t i = 0; i < parsed_.members.size(); ++i) {
        if (kind_ == RowKind::table ? !reader_.header().is_named(i, name) : parsed_.members[i].name != name)
            continue;
        if (found != nullptr) throw repeated_error(name);
        found = &parsed_.members[i];
    }
    if (found == nullptr || found->kind == Member::Kind::null) return std::nullopt;
    const std::string_view text = trim_blanks(found->text);
    return text.empty() && found->kind == Member::Kind::cell ? std::nullopt : std::optional(text);
}

}  // namespace edhs::list
