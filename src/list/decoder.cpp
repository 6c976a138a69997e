#include "list/decoder.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace edhs::list {
namespace {

/// Copies the ASCII at the start of UTF-16 whose units have their low byte at `low`, and returns the rest.
ByteView copy_ascii_units(ByteView units, std::size_t low, std::string& out) {
    char run[256];
    std::size_t size = 0;
    for (; size < std::min(sizeof run, units.size() / 2); ++size) {
        if (units[2 * size + low] >= 0x80 || units[2 * size + 1 - low] != 0) break;
        run[size] = static_cast<char>(units[2 * size + low]);
    }
    out.append(run, size);
    return units.subspan(2 * size);
}

}  // namespace

void TextDecoder::decode(ByteView piece, std::string& out) {
    if (piece.empty()) {
        if (form_ == Form::unknown && first_byte_ >= 0) {
            out += static_cast<char>(first_byte_);
        } else if (first_byte_ >= 0 || high_surrogate_ != 0) {
            out += '\xff';
        }
        first_byte_ = -1;
        high_surrogate_ = 0;
    }
    while (!piece.empty() && form_ != Form::utf8) {
        add_byte(piece.front(), out);
        piece = piece.subspan(1);
        const bool between_characters = form_ != Form::utf8 && first_byte_ < 0 && high_surrogate_ == 0;
        if (between_characters) piece = copy_ascii_units(piece, form_ == Form::big_endian ? 1 : 0, out);
    }
    out += text_of(piece);
}

void TextDecoder::add_byte(std::uint8_t byte, std::string& out) {
    if (first_byte_ < 0) {
        first_byte_ = byte;
        return;
    }
    const auto first = static_cast<char32_t>(std::exchange(first_byte_, -1));
    const char32_t second = byte;
    if (form_ == Form::unknown) {
        // Without a mark, UTF-16 shows by the zero half of an ASCII character.
        if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) {
            form_ = Form::little_endian;
        } else if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0)) {
            form_ = Form::big_endian;
        } else {
            form_ = Form::utf8;
            out += {static_cast<char>(first), static_cast<char>(second)};
            return;
        }
    }
    add_unit(form_ == Form::little_endian ? second << 8 | first : first << 8 | second, out);
}

void TextDecoder::add_unit(char32_t unit, std::string& out) {
    const char32_t high = std::exchange(high_surrogate_, 0);
    if (high != 0 && is_low_surrogate(unit)) return append_utf8(out, join_surrogates(high, unit));
    if (high != 0 || is_low_surrogate(unit)) out += '\xff';
    if (is_high_surrogate(unit)) {
        high_surrogate_ = unit;
    } else if (!is_low_surrogate(unit)) {
        append_utf8(out, unit);
    }
}

void append_utf8(std::string& out, char32_t code) {
    constexpr char32_t kLead[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned rest = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(kLead[rest] | code >> (6 * rest));
    while (rest-- > 0) out += static_cast<char>(0x80 | ((code >> (6 * rest)) & 0x3f));
}

bool is_utf8(std::string_view text) noexcept {
    while (!text.empty()) {
        const std::size_t size = static_cast<std::uint8_t>(text[0]) < 0x80 ? 1 : first_character(text).size;
        if (size == 0) return false;
        text.remove_prefix(size);
    }
    return true;
}

std::string_view without_byte_order_mark(std::string_view text) noexcept {
    return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

}  // namespace edhs::list
