// Payloads as text.
#include <algorithm>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "edhs/payload.hpp"
#include "payload/decimal.hpp"
#include "payload/scanner_faults.hpp"

namespace edhs {
namespace {

/// The digits of an encoding, in the order of their values.
class Alphabet {
public:
    constexpr explicit Alphabet(std::string_view digits) : digits_(digits) {
        values_.fill(kNone);
        for (std::size_t i = 0; i < digits.size(); ++i) {
            values_[static_cast<unsigned char>(digits[i])] = static_cast<std::uint8_t>(i);
        }
    }

    [[nodiscard]] char digit(unsigned value) const { return digits_[value]; }
    [[nodiscard]] unsigned value(char digit) const { return values_[static_cast<unsigned char>(digit)]; }

    /// How many digits `text` starts with.
    [[nodiscard]] std::size_t span(std::string_view text) const {
        std::size_t count = 0;
        while (count < text.size() && value(text[count]) != kNone) ++count;
        return count;
    }
    [[nodiscard]] bool spells(std::string_view text) const { return span(text) == text.size(); }

private:
    static constexpr std::uint8_t kNone = 0xff;
    std::string_view digits_;
    std::array<std::uint8_t, 256> values_{};
};

constexpr Alphabet kBase45("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:");
constexpr Alphabet kBase10("0123456789");
constexpr Alphabet kBase64Url("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

Error not_encoded(std::string_view encoding, const std::string& cause) {
    return Error(ErrorKind::malformed, "the payload is not " + std::string(encoding) + ": " + cause,
                 "check that it was copied whole")
        .with(Remedy::name_payload_encoding);
}

void check_digits(std::string_view text, const Alphabet& alphabet, std::string_view encoding) {
    const std::size_t at = alphabet.span(text);
    if (at == text.size()) return;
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
        for (int digits = pair ? 3 : 2; digits > 0; --digits, value /= 45) text += kBase45.digit(value % 45);
    }
    return text;
}

Bytes payload_from_base45(std::string_view text) {
    check_digits(text, kBase45, "base45");
    if (text.size() % 3 == 1) throw not_encoded("base45", "one character is left over");
    Bytes bytes;
    bytes.reserve(text.size() * 2 / 3);
    for (std::size_t i = 0; i < text.size(); i += 3) {
        const std::string_view group = text.substr(i, 3);
        std::size_t value = 0;
        for (std::size_t j = group.size(); j-- > 0;) value = 45 * value + kBase45.value(group[j]);
        if (value > (group.size() == 3 ? 0xffffU : 0xffU)) {
            throw not_encoded("base45", "the group " + quoted_text(group) + " is too large");
        }
        if (group.size() == 3) bytes.push_back(static_cast<std::uint8_t>(value >> 8));
        bytes.push_back(static_cast<std::uint8_t>(value));
    }
    return bytes;
}

/// log₁₀ 256 and its inverse, with 62 bits after the point. A double would touch the caller's floating-point
/// state.
constexpr std::uint64_t kDigitsPerByte = 0x9a209a84fbcff798, kBytesPerDigit = 0x1a934f0979a3715f;

/// Rounds down, for a `count` below 2^32.
std::size_t scaled(std::uint64_t count, std::uint64_t factor) {
    return static_cast<std::size_t>((count * (factor >> 32) + (count * (factor & 0xffffffff) >> 32)) >> 30);
}

/// The digits of 256^size − 1, which are ⌈size·log₁₀ 256⌉. Up to 2^22 bytes that product is never within
/// 10^-8 of a whole number, so the factor is exact enough.
std::size_t base10_length(std::size_t size) { return size == 0 ? 0 : scaled(size, kDigitsPerByte) + 1; }

void check_base10_size(std::size_t size) {
    if (size > kMaxPackedMessage + signature_size(Scheme::ed25519))
        throw Error(ErrorKind::limit, "a payload's message has at most 1 MiB");
}

std::string payload_to_base10(ByteView bytes) {
    check_base10_size(bytes.size());
    return to_decimal(bytes, base10_length(bytes.size()));
}

Bytes payload_from_base10(std::string_view text) {
    check_digits(text, kBase10, "base10");
    const std::size_t size = scaled(text.size(), kBytesPerDigit);
    check_base10_size(size);
    if (base10_length(size) != text.size()) {
        throw not_encoded("base10", "no payload has " + std::to_string(text.size()) + " digits");
    }
    std::optional<Bytes> bytes = from_decimal(text, size);
    if (!bytes) throw not_encoded("base10", "the number is too large for its length");
    return std::move(*bytes);
}

Bytes payload_from_base64url(std::string_view text) {
    check_digits(text.substr(0, text.find_last_not_of('=') + 1), kBase64Url, "base64url");
    std::optional<Bytes> bytes = from_base64(text);
    if (!bytes) throw not_encoded("base64url", "its end is wrong");
    return std::move(*bytes);
}

/// The length of the http:// or https:// that `text` starts with, in either case; or 0.
std::size_t link_scheme_size(std::string_view text) {
    const auto same = [](char given, char lower) {
        return given == lower || (lower >= 'a' && given == lower - 32);
    };
    for (const std::string_view scheme : {"http://", "https://"}) {
        if (std::ranges::equal(text.substr(0, scheme.size()), scheme, same)) return scheme.size();
    }
    return 0;
}

Bytes payload_from_link(std::string_view link) {
    const std::size_t mark = link.find('#');
    if (mark == std::string_view::npos || mark + 1 == link.size()) {
        throw Error(ErrorKind::malformed, "the link holds no payload, which is a # and digits",
                    "check that it was copied whole, and that a scanner types # rightly");
    }
    // A sentence adds its punctuation to a link, and a mailing service its query.
    const std::string_view fragment = link.substr(mark + 1);
    const std::string_view unpunctuated = fragment.substr(0, fragment.find_last_not_of(".,;:!)>") + 1);
    return payload_from_base10(unpunctuated.substr(0, unpunctuated.find_first_of("?&")));
}

constexpr std::string_view kWhiteSpace = " \t\r\n";

/// A space is base45's digit 36, which may come first, but not last: the last digit of a group is at most
/// 65535 / 45² = 32.
std::string_view without_trailing_space(std::string_view text) {
    return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

std::string_view without_leading(std::string_view characters, std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// A payload begins with this many bytes or more that look random, so that the wrong encoding is told with a
/// probability below 10^-12.
constexpr std::size_t kTellingLength = 56;

/// Text with a little damage, or in any alphabet, is not taken for binary: it is to get its own error.
bool looks_binary(std::string_view saved, std::string_view text) {
    const auto is_no_text = [](unsigned char byte) { return byte < ' ' || byte > '~'; };
    return !is_utf8(saved) && link_scheme_size(text) == 0 &&
           std::ranges::count_if(text.substr(0, kTellingLength), is_no_text) >= 8;
}

PayloadEncoding text_encoding(std::string_view text) {
    const std::string_view start = text.substr(0, kTellingLength);
    if (kBase10.spells(text)) return PayloadEncoding::base10;
    const bool base64url = kBase64Url.spells(start) && !kBase45.spells(start);
    return base64url ? PayloadEncoding::base64url : PayloadEncoding::base45;
}

Bytes payload_from_text(std::string_view text, std::optional<PayloadEncoding> encoding) {
    const std::string_view trimmed = without_leading(kWhiteSpace, text);
    // Base45 can spell HTTP://, but not the #.
    if (link_scheme_size(trimmed) != 0 && !kBase45.spells(trimmed)) return payload_from_link(trimmed);
    if (!encoding) {
        refuse_stray_character(trimmed);
        encoding = text_encoding(trimmed);
    }
    if (encoding == PayloadEncoding::base45) return payload_from_base45(without_leading("\t\r\n", text));
    return encoding == PayloadEncoding::base10 ? payload_from_base10(trimmed)
                                               : payload_from_base64url(trimmed);
}

}  // namespace

std::string encode_payload(ByteView payload, PayloadEncoding encoding) {
    switch (encoding) {
        case PayloadEncoding::base45: return payload_to_base45(payload);
        case PayloadEncoding::base10: return payload_to_base10(payload);
        case PayloadEncoding::base64url: return to_base64(payload, Base64::url_unpadded);
        case PayloadEncoding::binary: break;
    }
    return std::string(text_of(payload));
}

std::string link_prefix(std::string_view url) {
    const auto refusal = [&](const std::string& cause) {
        return Error(ErrorKind::bad_argument, "the link " + quoted_text(url) + " " + cause,
                     "give an address such as https://example.org/ticket; # and the payload are added to it");
    };
    const std::size_t scheme = link_scheme_size(url);
    if (scheme == 0) throw refusal("does not start with http:// or https://");
    if (scheme == url.size()) throw refusal("names no host");
    if (url.find('#') != std::string_view::npos) throw refusal("holds a #");
    if (url.find(' ') != std::string_view::npos || printable(url) != url) {
        throw refusal("holds a space, or a character that cannot be printed");
    }
    const std::size_t host_end = url.find_first_of("/?", scheme);
    std::string prefix;
    for (const std::uint8_t byte : bytes_of(url)) {
        if (byte >= 0x80 && prefix.size() < host_end) throw refusal("needs its host in the ASCII form, xn--");
        prefix += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : "%" + to_hex({&byte, 1});
    }
    return prefix + "#";
}

std::string payload_link(std::string_view url, ByteView payload) {
    return link_prefix(url) + payload_to_base10(payload);
}

Bytes decode_payload_line(std::string_view line, std::optional<PayloadEncoding> encoding) {
    if (encoding == PayloadEncoding::binary) return {line.begin(), line.end()};
    const std::string_view text = without_trailing_space(line);
    try {
        return payload_from_text(text, encoding);
    } catch (const Error&) {
        blame_scanner(text);
        throw;
    }
}

Bytes decode_payload(std::string_view text, std::optional<PayloadEncoding> encoding) {
    const std::string decoded = decode_text(bytes_of(text));
    if (!encoding && looks_binary(text, without_trailing_space(decoded))) encoding = PayloadEncoding::binary;
    return decode_payload_line(encoding == PayloadEncoding::binary ? text : decoded, encoding);
}

}  // namespace edhs
