// These stand in for libsodium's codecs because the core links no library, and because lists need the speed:
// its constant-time decoders take 8 to 11 times as long (64 bytes: 518 ns against 46 for hex, and 705 against
// 87 for base64, where its verification takes 74 µs), which would add over a third to a record under one key.
#include "edhs/codec.hpp"

namespace edhs {
namespace {

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kBase64UrlDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// -1 for what is no digit, which sets the sign of any group that it is shifted into.
constexpr auto kBase64Values = [] {
    std::array<std::int8_t, 256> values{};
    values.fill(-1);
    for (const std::string_view digits : {kBase64Digits, kBase64UrlDigits}) {
        for (std::size_t i = 0; i < digits.size(); ++i) {
            values[static_cast<std::uint8_t>(digits[i])] = static_cast<std::int8_t>(i);
        }
    }
    return values;
}();

}  // namespace

std::string to_hex(ByteView bytes) {
    std::string digits(2 * bytes.size(), '\0');
    char* out = digits.data();
    for (const std::uint8_t byte : bytes) {
        *out++ = "0123456789abcdef"[byte >> 4];
        *out++ = "0123456789abcdef"[byte & 15];
    }
    return digits;
}

bool decode_hex(std::string_view digits, std::span<std::uint8_t> out) noexcept {
    if (digits.size() != 2 * out.size()) return false;
    // No branches and no table, so that compilers vectorise the loop.
    std::uint8_t bad = 0;
    const auto value = [&bad](char digit) {
        const auto decimal = static_cast<std::uint8_t>(digit - '0');
        const auto letter = static_cast<std::uint8_t>((digit | 0x20) - 'a');
        bad |= static_cast<std::uint8_t>(static_cast<int>(decimal > 9) & static_cast<int>(letter > 5));
        return static_cast<std::uint8_t>(decimal <= 9 ? decimal : letter + 10);
    };
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = static_cast<std::uint8_t>(value(digits[2 * i]) << 4 | value(digits[2 * i + 1]));
    }
    return bad == 0;
}

std::optional<Bytes> from_hex(std::string_view digits) {
    Bytes bytes(digits.size() / 2);
    if (!decode_hex(digits, bytes)) return std::nullopt;
    return bytes;
}

std::string to_base64(ByteView bytes, Base64 kind) {
    const std::string_view alphabet = kind == Base64::padded ? kBase64Digits : kBase64UrlDigits;
    std::string digits((bytes.size() + 2) / 3 * 4, '\0');
    char* out = digits.data();
    const auto byte = [&](std::size_t at) -> unsigned { return at < bytes.size() ? bytes[at] : 0; };
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const unsigned group = byte(at) << 16 | byte(at + 1) << 8 | byte(at + 2);
        for (const int shift : {18, 12, 6, 0}) *out++ = alphabet[group >> shift & 63];
    }
    const std::size_t spare = (3 - bytes.size() % 3) % 3;
    digits.replace(digits.size() - spare, spare, kind == Base64::padded ? spare : 0, '=');
    return digits;
}

std::optional<Bytes> from_base64(std::string_view digits) {
    for (int pad = 0; pad < 2 && digits.ends_with('='); ++pad) digits.remove_suffix(1);
    const std::size_t size = digits.size() - (digits.size() + 3) / 4;
    Bytes bytes(size + 3);
    std::uint8_t* out = bytes.data();
    int seen = 0;
    const auto add_group = [&](const char* four) {
        const auto value = [four](int i) -> int { return kBase64Values[static_cast<std::uint8_t>(four[i])]; };
        const int group = value(0) << 18 | value(1) << 12 | value(2) << 6 | value(3);
        seen |= group;
        for (const int shift : {16, 8, 0}) *out++ = static_cast<std::uint8_t>(group >> shift);
    };
    for (; digits.size() >= 4; digits.remove_prefix(4)) add_group(digits.data());
    char last[] = {'A', 'A', 'A', 'A'};
    digits.copy(last, digits.size());
    add_group(last);
    if (seen < 0 || digits.size() == 1 || bytes[size] != 0) return std::nullopt;
    bytes.resize(size);
    return bytes;
}

}  // namespace edhs
