#include "base/hex.hpp"

namespace edhs {

std::string to_hex(ByteView bytes) {
    std::string digits;
    digits.reserve(2 * bytes.size());
    for (const std::uint8_t byte : bytes) {
        digits += "0123456789abcdef"[byte >> 4];
        digits += "0123456789abcdef"[byte & 15];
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

}  // namespace edhs
