#include "ticket/json_object.hpp"

#include <charconv>

#include "edhs/codec.hpp"
#include "stream/json.hpp"

namespace edhs::ticket {
namespace {

using stream::Member;

Error must_be(std::string_view name, const std::string& what) {
    return Error(ErrorKind::malformed, std::string(name) + " must be " + what);
}

}  // namespace

JsonObject::JsonObject(std::string_view text) { stream::parse_json_object(text, row_); }

const Member* JsonObject::find(std::string_view name) const {
    const Member* found = nullptr;
    for (const Member& member : row_.members) {
        if (member.name != name || member.is_absent()) continue;
        if (found != nullptr) throw must_be(name, "given once");
        found = &member;
    }
    return found;
}

std::optional<std::string_view> JsonObject::string(std::string_view name) const {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    if (!member->is_text()) throw must_be(name, "a string");
    return member->text;
}

std::optional<std::vector<std::string>> JsonObject::strings(std::string_view name) const {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    if (member->is_text() || !member->text.starts_with('[')) throw must_be(name, "a list of strings");
    stream::ParsedRow items;
    items.most_members = member->text.size();
    stream::parse_json_container(member->text, items);
    std::vector<std::string> strings;
    for (const Member& item : items.members) {
        if (!item.is_text()) throw must_be(name, "a list of strings");
        strings.emplace_back(item.text);
    }
    return strings;
}

std::optional<unsigned> JsonObject::number(std::string_view name, unsigned most) const {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    unsigned value = 0;
    const char* end = member->text.data() + member->text.size();
    const auto [stop, problem] = std::from_chars(member->text.data(), end, value);
    if (member->is_text() || problem != std::errc() || stop != end || value > most) {
        throw must_be(name, "a whole number from 0 to " + std::to_string(most));
    }
    return value;
}

std::optional<bool> JsonObject::truth(std::string_view name) const {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    if (member->kind != Member::Kind::truth) throw must_be(name, "true or false");
    return member->text == "true";
}

Bytes JsonObject::message() const {
    const std::optional<std::string_view> plain = string("message"), encoded = string("message_base64");
    if (plain.has_value() == encoded.has_value()) throw must_be("either message or message_base64", "given");
    if (plain) return {plain->begin(), plain->end()};
    if (std::optional<Bytes> bytes = from_base64(*encoded)) return std::move(*bytes);
    throw must_be("message_base64", "base64");
}

}  // namespace edhs::ticket
