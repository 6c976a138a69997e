#include "format/encoding.hpp"

#include <sodium/utils.h>

#include <algorithm>

namespace edhs {
namespace {

constexpr std::string_view kBase58Digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

constexpr unsigned is_hex_digit(char c) {
    return in_range(c, '0', '9') | in_range(c, 'a', 'f') | in_range(c, 'A', 'F');
}
constexpr unsigned is_hex_separator(char c) { return is_space(c) | is_char(c, ':'); }
constexpr unsigned is_alphanumeric(char c) {
    return in_range(c, '0', '9') | in_range(c, 'a', 'z') | in_range(c, 'A', 'Z');
}
constexpr unsigned is_base64_digit(char c) { return is_alphanumeric(c) | is_char(c, '+') | is_char(c, '/'); }
constexpr unsigned is_base58_digit(char c) {
    return is_alphanumeric(c) & ~(is_char(c, '0') | is_char(c, 'O') | is_char(c, 'I') | is_char(c, 'l'));
}

std::string_view without_hex_prefix(std::string_view text) {
    text = trimmed(text);
    if (!take_prefix(text, "0x")) take_prefix(text, "0X");
    return text;
}

/// Turns big-endian digits of one base into those of another, keeping each leading zero as one.
template <class Buffer>
Buffer change_base(ByteView digits, unsigned from, unsigned to) {
    Buffer out;
    out.reserve(2 * digits.size());
    for (unsigned carry : digits) {
        for (std::uint8_t& digit : out) {
            carry += digit * from;
            digit = static_cast<std::uint8_t>(carry % to);
            carry /= to;
        }
        for (; carry != 0; carry /= to) out.push_back(static_cast<std::uint8_t>(carry % to));
    }
    for (std::size_t i = 0; i < digits.size() && digits[i] == 0; ++i) out.push_back(0);
    std::reverse(out.begin(), out.end());
    return out;
}

}  // namespace

// libsodium's decoders stop at the first stray character, which would show where that is in text of another
// encoding. So all of the text is checked first.

template <class Buffer>
std::optional<Buffer> decode_hex_text(std::string_view text) {
    text = without_hex_prefix(text);
    if (!all_chars(text, [](char c) { return is_hex_digit(c) | is_hex_separator(c); })) return std::nullopt;
    Buffer digits;
    digits.reserve(text.size());
    for (const char c : text) {
        if (declassified(is_hex_separator(c)) == 0) digits.push_back(static_cast<std::uint8_t>(c));
    }
    if (digits.size() % 2 != 0) return std::nullopt;
    Buffer bytes(digits.size() / 2);
    if (bytes.empty()) return bytes;
    sodium_hex2bin(bytes.data(), bytes.size(), text_of(digits).data(), digits.size(), nullptr, nullptr,
                   nullptr);
    return bytes;
}

template <class Buffer>
std::optional<Buffer> decode_base64(std::string_view text) {
    Buffer digits;
    digits.reserve(text.size());
    while (!text.empty()) {
        if (take_prefix(text, "\\n") || take_prefix(text, "\\r")) continue;
        const char c = text.front();
        text.remove_prefix(1);
        if (declassified(is_space(c)) != 0) continue;
        const unsigned to_standard = is_char(c, '-') * ('-' ^ '+') | is_char(c, '_') * ('_' ^ '/');
        digits.push_back(static_cast<std::uint8_t>(static_cast<std::uint8_t>(c) ^ to_standard));
    }
    for (int pad = 0; pad < 2 && !digits.empty(); ++pad) {
        if (declassified(is_char(text_of(digits).back(), '=')) != 0) digits.pop_back();
    }
    if (digits.size() % 4 == 1 || !all_chars(text_of(digits), is_base64_digit)) return std::nullopt;
    Buffer bytes(digits.size() * 3 / 4);
    if (bytes.empty()) return bytes;
    const int status =
        sodium_base642bin(bytes.data(), bytes.size(), text_of(digits).data(), digits.size(), nullptr, nullptr,
                          nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
    if (declassified(status) != 0) return std::nullopt;  // The last digit's spare bits are not zero.
    return bytes;
}

template <class Buffer>
std::optional<Buffer> decode_base58(std::string_view text) {
    text = trimmed(text);
    if (text.size() > 200 || !all_chars(text, is_base58_digit)) return std::nullopt;
    Buffer digits(text.size());
    for (std::size_t i = 0; i < text.size(); ++i) {
        digits[i] = static_cast<std::uint8_t>(kBase58Digits.find(text[i]));
    }
    return change_base<Buffer>(digits, 58, 256);
}

std::string hex_mistake(std::string_view text) {
    const std::string_view body = without_hex_prefix(text);
    std::size_t digits = 0;
    std::size_t strays = 0;
    for (const char c : body) {
        digits += is_hex_digit(c);
        strays += 1 - (is_hex_digit(c) | is_hex_separator(c));
    }
    if (declassified(static_cast<unsigned>(digits <= 7 * strays)) != 0) return {};
    if (strays == 0)
        return digits % 2 == 0 ? "" : "bad hex: an odd number of digits, " + std::to_string(digits);
    const auto stray = std::find_if(body.begin(), body.end(),
                                    [](char c) { return (is_hex_digit(c) | is_hex_separator(c)) == 0; });
    return "bad hex: character " + std::to_string(&*stray - text.data() + 1) + " is not a hex digit";
}

template <class Buffer>
Buffer encode_hex(ByteView bytes) {
    Buffer text(2 * bytes.size() + 1);
    sodium_bin2hex(reinterpret_cast<char*>(text.data()), text.size(), bytes.data(), bytes.size());
    text.pop_back();
    return text;
}

template <class Buffer>
Buffer encode_base64(ByteView bytes, Base64 kind) {
    const int variant =
        kind == Base64::padded ? sodium_base64_VARIANT_ORIGINAL : sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    Buffer text(sodium_base64_encoded_len(bytes.size(), variant));
    sodium_bin2base64(reinterpret_cast<char*>(text.data()), text.size(), bytes.data(), bytes.size(), variant);
    text.pop_back();
    return text;
}

template <class Buffer>
Buffer encode_base58(ByteView bytes) {
    Buffer text = change_base<Buffer>(bytes, 256, 58);
    for (std::uint8_t& digit : text) digit = static_cast<std::uint8_t>(kBase58Digits[digit]);
    return text;
}

template std::optional<Bytes> decode_hex_text(std::string_view);
template std::optional<Secret> decode_hex_text(std::string_view);
template std::optional<Bytes> decode_base64(std::string_view);
template std::optional<Secret> decode_base64(std::string_view);
template std::optional<Bytes> decode_base58(std::string_view);
template std::optional<Secret> decode_base58(std::string_view);
template Bytes encode_hex(ByteView);
template Secret encode_hex(ByteView);
template Bytes encode_base64(ByteView, Base64);
template Secret encode_base64(ByteView, Base64);
template Bytes encode_base58(ByteView);
template Secret encode_base58(ByteView);

}  // namespace edhs
