#include <utf8/unchecked.h>

#include <algorithm>
#include <utility>

#include "base/saved_text.hpp"

namespace edhs {

std::size_t TextDecoder::convert(ByteView piece, char* out) noexcept {
    const char* const start = out;
    if (piece.empty()) {
        if (std::exchange(lead_surrogate_, 0) != 0) *out++ = '\xff';
        if (std::exchange(has_byte_, false)) *out++ = static_cast<char>(byte_);
    }
    for (; !piece.empty() && form_ != Form::utf8; piece = piece.subspan(1)) {
        if (has_byte_) out = convert_pair(byte_, piece.front(), out);
        has_byte_ = !has_byte_;
        byte_ = piece.front();
    }
    return static_cast<std::size_t>(std::ranges::copy(text_of(piece), out).out - start);
}

char* TextDecoder::convert_pair(std::uint8_t first, std::uint8_t second, char* out) noexcept {
    if (form_ == Form::unknown) {
        const auto begins_text = [](unsigned low, unsigned high) {
            return (high == 0 && low != 0) || (high == 0xfe && low == 0xff);
        };
        form_ = begins_text(first, second)   ? Form::little_endian
                : begins_text(second, first) ? Form::big_endian
                                             : Form::utf8;
        if (form_ == Form::utf8) return std::ranges::copy(text_of(std::array{first, second}), out).out;
    }
    const auto unit =
        static_cast<char16_t>(form_ == Form::big_endian ? first << 8 | second : second << 8 | first);
    const bool leads = unit >> 10 == 0x36, trails = unit >> 10 == 0x37;
    const char16_t units[] = {std::exchange(lead_surrogate_, leads ? unit : u'\0'), unit};
    if ((units[0] != 0) != trails) *out++ = '\xff';
    if (leads || (trails && units[0] == 0)) return out;
    return utf8::unchecked::utf16to8(trails ? units : units + 1, std::end(units), out);
}

std::string_view without_byte_order_mark(std::string_view text) noexcept {
    return text.substr(utf8::starts_with_bom(text.begin(), text.end()) ? std::size(utf8::bom) : 0);
}

}  // namespace edhs
