// Text as editors, spreadsheets and shells save it, turned into UTF-8 piece by piece.
#pragma once

#include <string>

#include "edhs/types.hpp"

namespace edhs::list {

/// Reads UTF-8, or UTF-16 of either byte order, with or without a byte order mark, which it passes on.
/// UTF-8 is not checked, and broken UTF-16 becomes the byte 0xff, so that the fault stays with its line.
class TextDecoder {
public:
    /// Appends what can be decoded so far to `out`. An empty `piece` ends the text.
    void decode(ByteView piece, std::string& out);

    /// The bytes in a code unit, which the first two bytes settle.
    [[nodiscard]] unsigned unit_size() const noexcept { return form_ == Form::utf8 ? 1 : 2; }

private:
    enum class Form : std::uint8_t { unknown, utf8, little_endian, big_endian };

    void add_byte(std::uint8_t byte, std::string& out);
    void add_unit(char32_t unit, std::string& out);

    Form form_ = Form::unknown;
    int first_byte_ = -1;  // Of a unit that is half read.
    char32_t high_surrogate_ = 0;
};

constexpr bool is_high_surrogate(char32_t unit) { return unit >= 0xd800 && unit < 0xdc00; }
constexpr bool is_low_surrogate(char32_t unit) { return unit >= 0xdc00 && unit < 0xe000; }
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

void append_utf8(std::string& out, char32_t code);
bool is_utf8(std::string_view text) noexcept;
std::string_view without_byte_order_mark(std::string_view text) noexcept;

}  // namespace edhs::list
