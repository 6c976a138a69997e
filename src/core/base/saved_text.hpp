// From the bytes of a file that someone saved to UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "edhs/types.hpp"

namespace edhs {

/// Turns a stream of UTF-8 or UTF-16 into UTF-8. It is UTF-16 if it begins with that byte order mark, or with
/// a character that has a zero half. Marks are passed on, UTF-8 is not checked, and half of a surrogate pair
/// becomes the byte 0xff, so that a fault stays with its line.
///
/// The second sign is needed because keys and lists are stored without a mark, as `iconv -t UTF-16LE` and SQL
/// Server's bcp write them. It is no guess: no text in UTF-8 that edhs reads has a zero byte there. utfcpp
/// converts; this class only joins units that a pipe has cut in two, and writes into the caller's buffer,
/// which for a secret key is guarded memory.
class TextDecoder {
public:
    /// Appends what can be decoded so far to a string, `Bytes` or a `Secret`. An empty `piece` ends the text.
    template <class Buffer>
    void decode(ByteView piece, Buffer& out) {
        const std::size_t size = out.size();
        out.resize(size + piece.size() + (form_ == Form::utf8 ? 0 : piece.size() / 2 + 4));
        out.resize(size + convert(piece, reinterpret_cast<char*>(out.data()) + size));
    }

    /// The bytes in a code unit, which the first two bytes settle.
    [[nodiscard]] unsigned unit_size() const noexcept { return form_ == Form::utf8 ? 1 : 2; }

private:
    enum class Form : std::uint8_t { unknown, utf8, little_endian, big_endian };

    std::size_t convert(ByteView piece, char* out) noexcept;
    char* convert_pair(std::uint8_t first, std::uint8_t second, char* out) noexcept;

    Form form_ = Form::unknown;
    bool has_byte_ = false;  // Whether a unit is half read.
    std::uint8_t byte_ = 0;
    char16_t lead_surrogate_ = 0;
};

/// `text` without the byte order mark that it may begin with.
std::string_view without_byte_order_mark(std::string_view text) noexcept;

/// A whole text as `TextDecoder` reads it, without its byte order mark.
template <class Buffer = std::string>
Buffer decode_text(ByteView saved) {
    Buffer text;
    text.reserve(saved.size() + saved.size() / 2 + 8);
    TextDecoder decoder;
    decoder.decode(saved, text);
    decoder.decode({}, text);
    const std::string_view whole(reinterpret_cast<const char*>(text.data()), text.size());
    text.erase(text.begin(), text.end() - std::ssize(without_byte_order_mark(whole)));
    return text;
}

}  // namespace edhs
