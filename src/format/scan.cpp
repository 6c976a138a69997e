#include "format/scan.hpp"

#include <algorithm>

namespace edhs {
namespace {

/// Whether the first eight characters look like ASCII in UTF-16, with the low bytes at offset `low`.
bool starts_as_utf16(std::string_view text, std::size_t low) {
    if (text.size() < 16) return false;
    unsigned all = 1;
    for (std::size_t i = 0; i < 16; i += 2) {
        all &= in_range(text[i + low], '\t', '~') & is_char(text[i + 1 - low], '\0');
    }
    return declassified(all) != 0;
}

template <class Buffer>
void append_beyond_ascii(Buffer& out, unsigned code) {
    const unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out.push_back(static_cast<std::uint8_t>(0xff80U >> more | code >> (6 * more)));
    for (unsigned i = more; i-- > 0;) out.push_back(static_cast<std::uint8_t>(0x80 | (code >> (6 * i) & 63)));
}

template <class Buffer>
Buffer from_utf16(ByteView bytes, std::size_t low) {
    const auto unit = [&](std::size_t at) -> unsigned {
        return bytes[at + low] + 256U * bytes[at + 1 - low];
    };
    Buffer out;
    out.reserve(bytes.size());
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        if (declassified(unit(at) >> 7) == 0) {
            out.push_back(bytes[at + low]);
            continue;
        }
        unsigned code = declassified(unit(at));  // No encoding of a key uses such a character.
        if (code >> 10 == 0x36 && at + 3 < bytes.size() && declassified(unit(at + 2) >> 10) == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (declassified(unit(at)) & 0x3ff));
        }
        append_beyond_ascii(out, code);
    }
    if (bytes.size() % 2 != 0) out.push_back(bytes.back());
    return out;
}

}  // namespace

template <class Buffer>
Buffer as_utf8(ByteView bytes) {
    std::string_view text = text_of(bytes);
    if (take_prefix(text, "\xff\xfe") || starts_as_utf16(text, 0))
        return from_utf16<Buffer>(bytes_of(text), 0);
    if (take_prefix(text, "\xfe\xff") || starts_as_utf16(text, 1))
        return from_utf16<Buffer>(bytes_of(text), 1);
    take_prefix(text, "\xef\xbb\xbf");
    return Buffer(text.begin(), text.end());
}
template Bytes as_utf8(ByteView);
template Secret as_utf8(ByteView);

bool is_plain_text(std::string_view text) {
    return all_chars(text, [](char c) { return in_range(c, ' ', '~') | is_space(c); });
}

bool has_prefix(std::string_view text, std::string_view prefix) {
    if (text.size() < prefix.size()) return false;
    int difference = 0;
    for (std::size_t i = 0; i < prefix.size(); ++i) difference |= text[i] ^ prefix[i];
    return declassified(static_cast<unsigned>(difference == 0)) != 0;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (!has_prefix(text, prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::size_t find_marker(std::string_view text, std::string_view marker) {
    for (std::size_t at = 0; at + marker.size() <= text.size(); ++at) {
        if (has_prefix(text.substr(at), marker)) return at;
    }
    return std::string_view::npos;
}

std::string_view trimmed_start(std::string_view text) {
    while (!text.empty() && declassified(is_space(text.front())) != 0) text.remove_prefix(1);
    return text;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && declassified(is_space(text.back())) != 0) text.remove_suffix(1);
    return trimmed_start(text);
}

std::string_view take_line(std::string_view& text) {
    text = trimmed_start(text);
    std::size_t end = 0;
    while (end < text.size() && declassified(is_char(text[end], '\n') | is_char(text[end], '\r')) == 0) ++end;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end);
    take_prefix(text, "\r");
    take_prefix(text, "\n");
    return line;
}

}  // namespace edhs
