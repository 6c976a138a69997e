#include "payload/encoding.hpp"

#include <gmp.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "format/encoding.hpp"

namespace edhs {
namespace {

constexpr std::string_view kBase45Digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:";
constexpr std::string_view kBase10Digits = kBase45Digits.substr(0, 10);
constexpr std::string_view kBase64UrlDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_=";

Error not_encoded(std::string_view encoding, const std::string& cause) {
    return Error("the payload is not " + std::string(encoding) + ": " + cause,
                 "check that it was copied whole, and name its --encoding; zbarimg needs --raw");
}

bool consists_of(std::string_view text, std::string_view digits) {
    return text.find_first_not_of(digits) == std::string_view::npos;
}

void check_digits(std::string_view text, std::string_view digits, std::string_view encoding) {
    const std::size_t at = text.find_first_not_of(digits);
    if (at == std::string_view::npos) return;
    const std::size_t size = std::max<std::size_t>(first_character(text.substr(at)).size, 1);
    throw not_encoded(encoding,
                      "character " + std::to_string(at + 1) + " is " + quoted_text(text.substr(at, size)));
}

/// Two bytes make three digits, and a last single byte makes two; the lowest digit comes first.
std::string payload_to_base45(ByteView bytes) {
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
        const bool pair = i + 1 < bytes.size();
        unsigned value = pair ? bytes[i] * 256U + bytes[i + 1] : bytes[i];
        for (int digits = pair ? 3 : 2; digits > 0; --digits, value /= 45) text += kBase45Digits[value % 45];
    }
    return text;
}

Bytes payload_from_base45(std::string_view text) {
    check_digits(text, kBase45Digits, "base45");
    if (text.size() % 3 == 1) throw not_encoded("base45", "one character is left over");
    Bytes bytes;
    for (std::size_t i = 0; i < text.size(); i += 3) {
        const std::string_view group = text.substr(i, 3);
        std::size_t value = 0;
        for (std::size_t j = group.size(); j-- > 0;) value = 45 * value + kBase45Digits.find(group[j]);
        if (value > (group.size() == 3 ? 0xffffU : 0xffU)) {
            throw not_encoded("base45", "the group " + quoted_text(group) + " is too large");
        }
        if (group.size() == 3) bytes.push_back(static_cast<std::uint8_t>(value >> 8));
        bytes.push_back(static_cast<std::uint8_t>(value));
    }
    return bytes;
}

/// A GMP integer that frees itself.
struct PayloadNumber {
    PayloadNumber() { mpz_init(value); }
    PayloadNumber(const PayloadNumber&) = delete;
    PayloadNumber& operator=(const PayloadNumber&) = delete;
    ~PayloadNumber() { mpz_clear(value); }
    mpz_t value;
};

/// The digits of 256^size − 1, which are ⌈size·log₁₀ 256⌉. Up to 2^22 bytes that product is never within
/// 10^-8 of a whole number, so a double rounds it rightly.
constexpr double kDigitsPerByte = 2.4082399653118496;
std::size_t base10_length(std::size_t size) {
    return static_cast<std::size_t>(std::ceil(static_cast<double>(size) * kDigitsPerByte));
}

std::string payload_to_base10(ByteView bytes) {
    if (bytes.empty()) return {};
    PayloadNumber number;
    mpz_import(number.value, bytes.size(), 1, 1, 0, 0, bytes.data());
    std::string text(mpz_sizeinbase(number.value, 10) + 2, '\0');
    mpz_get_str(text.data(), 10, number.value);
    text.resize(text.find('\0'));
    return std::string(base10_length(bytes.size()) - text.size(), '0') + text;
}

Bytes payload_from_base10(std::string_view text) {
    check_digits(text, kBase10Digits, "base10");
    Bytes bytes(static_cast<std::size_t>(static_cast<double>(text.size()) / kDigitsPerByte));
    if (base10_length(bytes.size()) != text.size()) {
        throw not_encoded("base10", "no payload has " + std::to_string(text.size()) + " digits");
    }
    if (bytes.empty()) return bytes;
    PayloadNumber number;
    mpz_set_str(number.value, std::string(text).c_str(), 10);
    const std::size_t size = mpz_sizeinbase(number.value, 256);
    if (size > bytes.size()) throw not_encoded("base10", "the number is too large for its length");
    mpz_export(&bytes[bytes.size() - size], nullptr, 1, 1, 0, 0, number.value);
    return bytes;
}

Bytes payload_from_base64url(std::string_view text) {
    check_digits(text, kBase64UrlDigits, "base64url");
    std::optional<Bytes> bytes = decode_base64<Bytes>(text);
    if (!bytes) throw not_encoded("base64url", "its end is wrong");
    return std::move(*bytes);
}

/// Only the end is trimmed. A space is base45's digit 36, which may come first, but not last: the last digit
/// of a group is at most 65535 / 45² = 32.
std::string payload_text(std::string_view saved) {
    std::string text(text_of(as_utf8<Bytes>(bytes_of(saved))));
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    return text;
}

/// A payload begins with 56 bytes or more that look random, so that the wrong encoding is told with a
/// probability below 10^-12. Damaged text is not taken for binary: it is to get its own error.
PayloadEncoding detect_encoding(std::string_view text) {
    const std::string_view start = text.substr(0, 56);
    if (std::ranges::count_if(start, [](unsigned char byte) { return byte < ' ' || byte > '~'; }) >= 8) {
        return PayloadEncoding::binary;
    }
    if (consists_of(text, kBase10Digits)) return PayloadEncoding::base10;
    const bool base64url = consists_of(start, kBase64UrlDigits) && !consists_of(start, kBase45Digits);
    return base64url ? PayloadEncoding::base64url : PayloadEncoding::base45;
}

}  // namespace

std::string encode_payload(ByteView payload, PayloadEncoding encoding) {
    switch (encoding) {
        case PayloadEncoding::base45: return payload_to_base45(payload);
        case PayloadEncoding::base10: return payload_to_base10(payload);
        case PayloadEncoding::base64url:
            return std::string(text_of(encode_base64<Bytes>(payload, Base64::url_unpadded)));
        case PayloadEncoding::binary: break;
    }
    return std::string(text_of(payload));
}

Bytes decode_payload(std::string_view text, std::optional<PayloadEncoding> encoding) {
    const std::string digits = payload_text(text);
    switch (encoding ? *encoding : detect_encoding(digits)) {
        case PayloadEncoding::base45: return payload_from_base45(digits);
        case PayloadEncoding::base10: return payload_from_base10(digits);
        case PayloadEncoding::base64url: return payload_from_base64url(digits);
        case PayloadEncoding::binary: break;
    }
    return {text.begin(), text.end()};
}

}  // namespace edhs
