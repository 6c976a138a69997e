#include "format/armor.hpp"

#include "edhs/error.hpp"
#include "format/key_formats.hpp"
#include "format/openssh_line.hpp"

namespace edhs {

template <class Buffer>
Buffer Armored::decode() const {
    std::optional<Buffer> bytes = decode_base64<Buffer>(body);
    if (!bytes)
        throw Error(ErrorKind::malformed, "the text between BEGIN and END is not base64",
                    "copy the file again");
    return std::move(*bytes);
}
template Bytes Armored::decode() const;
template Secret Armored::decode() const;

std::size_t find_armor(std::string_view text) {
    for (std::size_t from = 0;;) {
        const std::size_t found = find_marker(text.substr(from), kArmorBegin);
        if (found == text.npos || from + found == 0) return found;
        if (from == 0 && looks_like_jwk(trimmed_start(text))) return text.npos;
        const std::size_t begin = from + found, line_start = text.find_last_of("\r\n", begin) + 1;
        if (trimmed_start(text.substr(line_start, begin - line_start)).empty()) return begin;
        from = std::min(text.find_first_of("\r\n", begin), text.size());
        const std::string_view line = trimmed_start(text.substr(line_start, from - line_start));
        if (!line.starts_with('#') && !looks_like_openssh_line(line)) return begin;
    }
}

std::optional<Armored> take_armored(std::string_view& text) {
    const std::size_t begin = find_armor(text);
    if (begin == std::string_view::npos) return std::nullopt;
    text.remove_prefix(begin + kArmorBegin.size());

    // A label is short and has only capitals, digits and spaces; so it is safe to quote.
    const std::size_t length = find_marker(text.substr(0, 40), "-----");
    const auto in_label = [](char c) {
        return in_range(c, 'A', 'Z') | in_range(c, '0', '9') | is_char(c, ' ');
    };
    if (length == std::string_view::npos || !all_chars(text.substr(0, length), in_label)) {
        throw Error(ErrorKind::malformed, "the BEGIN line is damaged", "copy the file again");
    }
    const std::string_view label = public_text(text.substr(0, length));
    text.remove_prefix(length + 5);

    const std::string end_line = "-----END " + std::string(label) + "-----";
    const std::size_t end = find_marker(text, end_line);
    if (end == std::string_view::npos) {
        throw Error(ErrorKind::malformed, "the line " + end_line + " is missing",
                    "the file is cut short; copy it again");
    }
    const Armored block{label, text.substr(0, end)};
    text.remove_prefix(end + end_line.size());
    return block;
}

template <class Buffer>
Buffer armor(std::string_view label, ByteView bytes, std::size_t line_length) {
    const auto digits = encode_base64<Buffer>(bytes);
    Buffer text;
    text.reserve(2 * digits.size() + 128);
    append(text, std::string(kArmorBegin) + std::string(label) + "-----\n");
    for (std::size_t at = 0; at < digits.size(); at += line_length) {
        append(text, text_of(digits).substr(at, line_length));
        text.push_back('\n');
    }
    append(text, "-----END " + std::string(label) + "-----\n");
    return text;
}
template Bytes armor(std::string_view, ByteView, std::size_t);
template Secret armor(std::string_view, ByteView, std::size_t);

}  // namespace edhs
