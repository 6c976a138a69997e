#include "list/jws.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "stream/json.hpp"

namespace edhs::list {
namespace {

using stream::Member;

constexpr std::string_view kBearer = "Bearer ";

/// Whether a JSON reader could take `text` for an object, in any encoding. Such a payload must be a sound
/// one: to pass it as plain bytes would skip its dates.
bool begins_object(std::string_view text) {
    constexpr std::string_view kFilling(" \t\r\n\0\xff\xfe", 7);
    text = without_byte_order_mark(text);
    const std::size_t brace = text.find_first_not_of(kFilling);
    if (brace == text.npos || text[brace] != '{') return false;
    const std::size_t next = text.find_first_not_of(kFilling, brace + 1);
    return next != text.npos && (text[next] == '"' || text[next] == '}');
}

/// One string of bytes has one spelling: no padding, no other alphabet, and no spare bits.
Bytes decode_part(std::string_view digits, const char* part) {
    constexpr std::size_t kNowhere = std::string_view::npos;
    const bool is_foreign =
        digits.ends_with('=') || digits.find('+') != kNowhere || digits.find('/') != kNowhere;
    std::optional<Bytes> bytes = is_foreign ? std::nullopt : from_base64(digits);
    if (bytes) return std::move(*bytes);
    throw Error(ErrorKind::malformed, std::string("the token's ") + part + " is not base64url",
                is_foreign ? "it has - and _ for + and /, and no padding" : "");
}

std::optional<std::string_view> repeated_name(stream::Members object) {
    constexpr std::size_t kMostForPairs = 24;
    if (object.size() <= kMostForPairs) {
        for (std::size_t i = 1; i < object.size(); ++i) {
            if (find_member(object.first(i), object[i].name) != nullptr) return object[i].name;
        }
        return std::nullopt;
    }
    std::vector<std::string_view> names;
    for (const Member& member : object) names.push_back(member.name);
    std::ranges::sort(names);
    const auto twice = std::ranges::adjacent_find(names);
    return twice == names.end() ? std::nullopt : std::optional(*twice);
}

/// At any depth, since readers differ on which of the two counts.
void refuse_repeats(stream::Members members, bool is_object) {
    if (const std::optional<std::string_view> name = is_object ? repeated_name(members) : std::nullopt)
        throw Error(ErrorKind::malformed, "the member " + quoted_text(*name) + " is repeated");
    for (const Member& member : members) {
        if (member.kind != Member::Kind::container || member.text.find('{') == member.text.npos) continue;
        stream::ParsedRow inner;
        stream::parse_json_container(member.text, inner);
        refuse_repeats(inner.members, member.text.starts_with('{'));
    }
}

void parse_object(std::string_view text, const char* part, stream::ParsedRow& out) {
    try {
        stream::parse_json_object(text, out);
        refuse_repeats(out.members, true);
    } catch (const Error& error) {  // Without its hint, which is for lists.
        throw Error(error.kind(), std::string("the token's ") + part + ": " + error.what());
    }
}

[[noreturn]] void refuse_parts(std::string_view token) {
    const auto parts = std::ranges::count(token, '.') + 1;
    if (parts == 5)
        throw Error(ErrorKind::unsupported, "this is an encrypted token (JWE)", "decrypt it first");
    throw Error(ErrorKind::malformed,
                "a token has three parts between dots, and this has " + std::to_string(parts));
}

}  // namespace

bool looks_like_token(std::string_view line) {
    line = stream::trim_blanks(line);
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.starts_with(kBearer)) line.remove_prefix(kBearer.size());
    const std::optional<Bytes> start = from_base64(line.substr(0, 4));
    return start && start->size() == 3 && (*start)[0] == '{' &&
           std::string_view("\" \t\r\n").find(static_cast<char>((*start)[1])) != line.npos &&
           line.find('.') != line.npos && line.find_first_of(",;|\t") == line.npos;
}

const Member* find_member(stream::Members object, std::string_view name) {
    for (const Member& member : object) {
        // Most claims have names of three letters, so the first spares many a call of memcmp.
        if (member.name.size() == name.size() && (name.empty() || member.name[0] == name[0]) &&
            member.name == name)
            return &member;
    }
    return nullptr;
}

void Jws::parse(std::string_view token) {
    if (token.starts_with(kBearer))
        throw Error(ErrorKind::malformed, "the word 'Bearer' stands before the token", "remove it");
    if (token.starts_with('"'))
        throw Error(ErrorKind::malformed, "the token is in quotes", "remove them, as jq -r does");
    const std::size_t first = token.find('.');
    const std::size_t second = first == token.npos ? first : token.find('.', first + 1);
    if (second == token.npos || token.find('.', second + 1) != token.npos) refuse_parts(token);

    signed_text_ = token.substr(0, second);
    header_text_ = decode_part(token.substr(0, first), "header");
    parse_object(text_of(header_text_), "header", header_);
    payload_ = decode_part(signed_text_.substr(first + 1), "payload");
    signature_ = decode_part(token.substr(second + 1), "signature");
    has_claims_ = begins_object(payload());
    claims_.members.clear();
    if (has_claims_) parse_object(payload(), "claims", claims_);
}

}  // namespace edhs::list
