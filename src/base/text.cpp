#include "base/text.hpp"

namespace edhs {
namespace {

bool steers_display(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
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

Utf8Character first_character(std::string_view text) noexcept {
    if (text.empty()) return {};
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return {lead, 1};
    const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || text.size() < size) return {};
    char32_t code = lead & (0x7fU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        const auto next = static_cast<unsigned char>(text[i]);
        if ((next & 0xc0) != 0x80) return {};
        code = code << 6 | (next & 0x3fU);
    }
    constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
    if (code < kLeast[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
    return {code, size};
}

std::string printable(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const auto [code, size] = first_character(text);
        if (size == 0 || (size == 1 && steers_display(code))) {
            append_escape(out, static_cast<unsigned char>(text[0]), "\\x", 2);
        } else if (steers_display(code)) {
            append_escape(out, code, "\\u", 4);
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
    out += '"';
    while (!text.empty()) {
        const auto [code, size] = first_character(text);
        if (size == 0) {
            out += "\\ufffd";
        } else if (steers_display(code)) {
            append_escape(out, code, "\\u", 4);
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
