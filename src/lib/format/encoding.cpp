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

std::optional<Bytes> from_hex_digits(const Bytes& digits) { return from_hex(text_of(digits)); }
std::optional<Bytes> from_base64_digits(const Bytes& digits) { return from_base64(text_of(digits)); }

// libsodium's decoders stop at the first stray character, which would show where that is in text of another
// encoding. So they are given only what is known to be digits.

std::optional<Secret> from_hex_digits(const Secret& digits) {
    if (digits.size() % 2 != 0) return std::nullopt;
    Secret bytes(digits.size() / 2);
    if (bytes.empty()) return bytes;
    sodium_hex2bin(bytes.data(), bytes.size(), text_of(digits).data(), digits.size(), nullptr, nullptr,
                   nullptr);
    return bytes;
}

std::optional<Secret> from_base64_digits(Secret digits) {
    for (int pad = 0; pad < 2 && !digits.empty(); ++pad) {
        if (declassified(is_char(text_of(digits).back(), '=')) != 0) digits.pop_back();
    }
    for (std::uint8_t& digit : digits) {  // Into the standard alphabet.
        const auto c = static_cast<char>(digit);
        digit ^= static_cast<std::uint8_t>(is_char(c, '-') * ('-' ^ '+') | is_char(c, '_') * ('_' ^ '/'));
    }
    if (digits.size() % 4 == 1 || !all_chars(text_of(digits), is_base64_digit)) return std::nullopt;
    Secret bytes(digits.size() * 3 / 4);
    if (bytes.empty()) return bytes;
    const int status =
        sodium_base642bin(bytes.data(), bytes.size(), text_of(digits).data(), digits.size(), nullptr, nullptr,
                          nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
    if (declassified(status) != 0) return std::nullopt;  // The last digit's spare bits are not zero.
    return bytes;
}

/// Turns big-endian digits of base `From` into those of base `To`, keeping each leading zero as one.
template <class Buffer, unsigned From, unsigned To>
Buffer change_base(ByteView digits) {
    Buffer out;
    out.reserve(2 * digits.size());
    for (ByteView rest = digits; !rest.empty();) {
        std::uint64_t carry = 0, scale = 1;
        for (; !rest.empty() && scale < std::uint64_t{1} << 48; rest = rest.subspan(1)) {
            carry = carry * From + rest.front();
            scale *= From;
        }
        for (std::uint8_t& digit : out) {
            carry += digit * scale;
            digit = static_cast<std::uint8_t>(carry % To);
            carry /= To;
        }
        for (; carry != 0; carry /= To) out.push_back(static_cast<std::uint8_t>(carry % To));
    }
    for (std::size_t i = 0; i < digits.size() && digits[i] == 0; ++i) out.push_back(0);
    std::reverse(out.begin(), out.end());
    return out;
}

}  // namespace

template <class Buffer>
std::optional<Buffer> decode_hex_text(std::string_view text) {
    text = trimmed(text);
    if (!take_prefix(text, "0x")) take_prefix(text, "0X");
    if constexpr (kIsPublic<Buffer>) {
        if (std::optional<Bytes> bytes = from_hex(text)) return bytes;
    }
    if (!all_chars<Buffer>(text, [](char c) { return is_hex_digit(c) | is_hex_separator(c); }))
        return std::nullopt;
    Buffer digits;
    digits.reserve(text.size());
    for (const char c : text) {
        if (declassified(is_hex_separator(c)) == 0) digits.push_back(static_cast<std::uint8_t>(c));
    }
    return from_hex_digits(digits);
}

template <class Buffer>
std::optional<Buffer> decode_base64(std::string_view text) {
    if constexpr (kIsPublic<Buffer>) {
        if (std::optional<Bytes> bytes = from_base64(trimmed(text))) return bytes;
    }
    Buffer digits(text.size());
    std::size_t size = 0;
    while (!text.empty()) {
        const char c = text.front();
        if (declassified(is_char(c, '\\')) != 0 && (take_prefix(text, "\\n") || take_prefix(text, "\\r")))
            continue;
        if (declassified(is_space(c)) == 0) digits[size++] = static_cast<std::uint8_t>(c);
        text.remove_prefix(1);
    }
    digits.resize(size);
    return from_base64_digits(std::move(digits));
}

template <class Buffer>
std::optional<Buffer> decode_base58(std::string_view text) {
    text = trimmed(text);
    if (text.size() > 200 || !all_chars<Buffer>(text, is_base58_digit)) return std::nullopt;
    Buffer digits(text.size());
    for (std::size_t i = 0; i < text.size(); ++i) {
        digits[i] = static_cast<std::uint8_t>(kBase58Digits.find(text[i]));
    }
    return change_base<Buffer, 58, 256>(digits);
}

template <class Buffer>
Buffer encode_hex(ByteView bytes) {
    if constexpr (kIsPublic<Buffer>) return joined<Buffer>({bytes_of(to_hex(bytes))});
    Buffer text(2 * bytes.size() + 1);
    sodium_bin2hex(reinterpret_cast<char*>(text.data()), text.size(), bytes.data(), bytes.size());
    text.pop_back();
    return text;
}

template <class Buffer>
Buffer encode_base64(ByteView bytes, Base64 kind) {
    if constexpr (kIsPublic<Buffer>) return joined<Buffer>({bytes_of(to_base64(bytes, kind))});
    const int variant =
        kind == Base64::padded ? sodium_base64_VARIANT_ORIGINAL : sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    Buffer text(sodium_base64_encoded_len(bytes.size(), variant));
    sodium_bin2base64(reinterpret_cast<char*>(text.data()), text.size(), bytes.data(), bytes.size(), variant);
    text.pop_back();
    return text;
}

template <class Buffer>
Buffer encode_base58(ByteView bytes) {
    Buffer text = change_base<Buffer, 256, 58>(bytes);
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
