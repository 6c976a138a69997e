#include "base/text.hpp"

#include <utf8/unchecked.h>

#include <algorithm>

#include "base/json_line.hpp"

namespace edhs {
namespace {

/// Controls, line separators, marks of direction, and characters that show as nothing. The two joiners and
/// the variation selectors are not among them, because names and emoji are spelled with those.
bool steers_display(char32_t code) {
    constexpr std::pair<char32_t, char32_t> kRanges[] = {
        {0x00, 0x1f},       {0x7f, 0x9f},       {0xad, 0xad},      {0x34f, 0x34f},   {0x61c, 0x61c},
        {0x115f, 0x1160},   {0x180e, 0x180e},   {0x200b, 0x200b},  {0x200e, 0x200f}, {0x2028, 0x202e},
        {0x2060, 0x206f},   {0x3164, 0x3164},   {0xfeff, 0xfeff},  {0xffa0, 0xffa0}, {0xfff9, 0xfffb},
        {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a}, {0xe0000, 0xe007f}};
    for (const auto& [first, last] : kRanges) {
        if (code <= last) return code >= first;
    }
    return false;
}

void append_escape(std::string& out, char32_t code, const char* prefix, int digits) {
    if (code == '\n' || code == '\r' || code == '\t') {
        out += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
        return;
    }
    out += prefix;
    while (digits-- > 0) out += "0123456789abcdef"[(code >> (4 * digits)) & 15];
}

}  // namespace

bool is_utf8(std::string_view text) noexcept { return utf8::is_valid(text.begin(), text.end()); }

Utf8Character first_character(std::string_view text) noexcept {
    const char* next = text.data();
    if (utf8::find_invalid(next, next + std::min<std::size_t>(text.size(), 4)) == next) return {};
    const char32_t code = utf8::unchecked::next(next);
    return {code, static_cast<std::size_t>(next - text.data())};
}

std::string printable(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const auto [code, size] = first_character(text);
        if (size == 0 || (size == 1 && steers_display(code))) {
            append_escape(out, static_cast<unsigned char>(text[0]), "\\x", 2);
        } else if (steers_display(code)) {
            code <= 0xffff ? append_escape(out, code, "\\u", 4) : append_escape(out, code, "\\U", 8);
        } else {
            out += text.substr(0, size);
        }
        text.remove_prefix(size == 0 ? 1 : size);
    }
    return out;
}

std::string quoted_text(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    return "'" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

void append_json_string(std::string& out, std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    out += '"';
    for (;;) {
        const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
        out += text.substr(0, plain);
        text.remove_prefix(plain);
        if (text.empty()) break;
        const auto [code, size] = first_character(text);
        if (size == 0) {
            out += "\\ufffd";
        } else if (steers_display(code)) {
            char16_t units[2];
            const char16_t* end = utf8::unchecked::utf8to16(text.data(), text.data() + size, units);
            for (const char16_t* unit = units; unit != end; ++unit) append_escape(out, *unit, "\\u", 4);
        } else {
            if (code == '"' || code == '\\') out += '\\';
            out += text.substr(0, size);
        }
        text.remove_prefix(size == 0 ? 1 : size);
    }
    out += '"';
}

std::string json_string(std::string_view text) {
    std::string out;
    append_json_string(out, text);
    return out;
}

}  // namespace edhs
