// From saved bytes to text, and from anyone's text to a terminal or to JSON.
#pragma once

#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

#include "edhs/types.hpp"

namespace edhs {

/// The inverse of `bytes_of`.
inline std::string_view text_of(ByteView bytes) noexcept {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Turns a stream of UTF-8 or UTF-16 into UTF-8. It is UTF-16 if it begins with that byte order mark, or with
/// a character that has a zero half. Marks are passed on, UTF-8 is not checked, and half of a surrogate pair
/// becomes the byte 0xff, so that a fault stays with its line.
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

bool is_utf8(std::string_view text) noexcept;

/// One character of UTF-8. `size` is 0 where the bytes are not one (overlong and surrogate forms included).
struct Utf8Character {
    char32_t code;
    std::size_t size;
};
Utf8Character first_character(std::string_view text) noexcept;

/// `text` as one line that cannot steer a terminal: control characters, bidirectional overrides and bytes
/// that are not UTF-8 become escapes such as \n or \x1b. Applying it twice changes nothing more.
std::string printable(std::string_view text);

/// `printable(text)` in single quotes, cut short if it is long, for an error message.
std::string quoted_text(std::string_view text);

/// Appends `text` as a JSON string, quotes included, which cannot steer a terminal either. Bytes that are not
/// UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

/// Appends one line of JSON Lines to a string: `JsonLine(out).add("line", 1).add("status", "valid").end()`.
/// The members' names are the program's own, and are written as they are.
class JsonLine {
public:
    explicit JsonLine(std::string& out) : out_(out) { out_ += '{'; }

    JsonLine& add(std::string_view name, std::string_view text) {
        append_json_string(begin(name), text);
        return *this;
    }
    template <std::integral Number>
    JsonLine& add(std::string_view name, Number number) {
        if constexpr (std::same_as<Number, bool>) {
            return add_json(name, number ? "true" : "false");
        } else {
            char digits[24];
            return add_json(name, {digits, std::to_chars(digits, std::end(digits), number).ptr});
        }
    }
    /// Adds a value that is JSON already.
    JsonLine& add_json(std::string_view name, std::string_view json) {
        begin(name) += json;
        return *this;
    }

    void end() { (out_ += '}') += '\n'; }

private:
    std::string& begin(std::string_view name) {
        if (!empty_) out_ += ',';
        empty_ = false;
        return (((out_ += '"') += name) += '"') += ':';
    }

    std::string& out_;
    bool empty_ = true;
};

}  // namespace edhs
