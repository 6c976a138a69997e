#include "list/shape.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "base/text.hpp"

namespace edhs::list {
namespace {

constexpr std::size_t kMessageFieldCount = std::size(kMessageFields);

/// The names and indexes of an RFC 6901 pointer.
std::vector<std::string> pointer_steps(std::string_view pointer) {
    std::vector<std::string> steps;
    for (std::size_t at = 0; at < pointer.size(); ++at) {
        if (pointer[at] == '/') {
            steps.emplace_back();
        } else if (pointer[at] != '~') {
            steps.back() += pointer[at];
        } else if (++at < pointer.size() && (pointer[at] == '0' || pointer[at] == '1')) {
            steps.back() += pointer[at] == '0' ? '~' : '/';
        } else {
            throw Error(ErrorKind::bad_argument, quoted_text(pointer) + " is no JSON Pointer",
                        "within a name, write ~0 for ~ and ~1 for /");
        }
    }
    return steps;
}

}  // namespace

Shape::Shape(const ListShape& shape, Needs needs) : needs_(needs) {
    const Names names =
        Names(kFieldNames).first(needs == Needs::message ? kMessageFieldCount + 1 : fields_.size());
    fields_.fill(kNone);
    bool message_is_placed = shape.message_template.has_value();
    for (const auto& [name, source] : shape.fields) {
        const std::size_t field = index_of_name(names, name, "field");
        if (fields_[field] != kNone) {
            throw Error(ErrorKind::bad_argument, "the field " + quoted_text(name) + " is given two sources",
                        "give one");
        }
        if (field < kMessageFieldCount && shape.message_template) {
            throw Error(ErrorKind::bad_argument,
                        "both a template and the field " + quoted_text(name) + " would be the message",
                        "give one");
        }
        message_is_placed |= field < kMessageFieldCount;
        fields_[field] = add_place(source, true);
    }
    if (shape.message_template) parse_template(*shape.message_template);
    // To say where a token is, or where a signed message is, rules the other out.
    const bool has_tokens = reads(Field::token);
    const bool has_signatures = message_is_placed || reads(Field::signature) || reads(Field::public_key);
    if (has_tokens && has_signatures) {
        throw Error(ErrorKind::bad_argument, "a token needs no message, signature or key beside it",
                    "give a source for the one or for the others");
    }
    for (std::size_t index = message_is_placed ? kMessageFieldCount : 0; index < names.size(); ++index) {
        const auto field = static_cast<Field>(index);
        const bool is_of_token = field == Field::token || field == Field::at;
        if (reads(field) || (field != Field::id && (is_of_token ? has_signatures : has_tokens))) continue;
        fields_[index] = add_place(names[index], false);
    }
}

std::size_t Shape::add_place(std::string_view text, bool is_given) {
    if (text.empty()) {
        throw Error(ErrorKind::bad_argument, "a source is empty",
                    "name a column or a member, or give a JSON Pointer");
    }
    const auto known = std::ranges::find(places_, text, &Place::text);
    if (known != places_.end()) return static_cast<std::size_t>(known - places_.begin());
    std::vector<std::string> steps =
        text.starts_with('/') ? pointer_steps(text) : std::vector{std::string(text)};
    places_.push_back({std::string(text), steps.front(), {steps.begin() + 1, steps.end()}, is_given});
    return places_.size() - 1;
}

void Shape::parse_template(std::string_view text) {
    parts_.emplace_back();
    for (std::string_view rest = text; !rest.empty();) {
        if (rest[0] != '{' && rest[0] != '}') {
            parts_.back().text += rest[0];
            rest.remove_prefix(1);
        } else if (rest.starts_with("{{") || rest.starts_with("}}")) {
            parts_.back().text += rest[0];
            rest.remove_prefix(2);
        } else if (const std::size_t close = rest.find_first_of("{}", 1);
                   rest[0] == '{' && close != rest.npos && rest[close] == '}') {
            parts_.back().place = add_place(rest.substr(1, close - 1), true);
            parts_.emplace_back();
            rest.remove_prefix(close + 1);
        } else {
            throw Error(
                ErrorKind::bad_argument,
                "the template has a lone brace at byte " + std::to_string(text.size() - rest.size() + 1),
                "write {NAME} for a value, and {{ or }} for a brace");
        }
    }
}

}  // namespace edhs::list
