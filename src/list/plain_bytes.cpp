#include "list/plain_bytes.hpp"

#include <algorithm>

#include "base/hex.hpp"

namespace edhs::list {
namespace {

constexpr std::uint8_t kNoDigit = 64;
constexpr auto kBase64Values = [] {
    constexpr std::string_view kShared = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    std::array<std::uint8_t, 256> values{};
    values.fill(kNoDigit);
    for (std::size_t i = 0; i < kShared.size(); ++i) {
        values[static_cast<std::uint8_t>(kShared[i])] = static_cast<std::uint8_t>(i);
    }
    values['+'] = values['-'] = 62;
    values['/'] = values['_'] = 63;
    return values;
}();

}  // namespace

std::optional<Bytes> from_plain_base64(std::string_view text) {
    for (int pad = 0; pad < 2 && text.ends_with('='); ++pad) text.remove_suffix(1);
    Bytes bytes(text.size() * 3 / 4);
    std::uint8_t* out = bytes.data();
    unsigned seen = 0;
    unsigned window = 0;
    unsigned spare = 0;  // The bits of the window that are not yet written.
    for (const std::uint8_t digit : bytes_of(text)) {
        seen |= kBase64Values[digit];
        window = window << 6 | kBase64Values[digit];
        spare += 6;
        if (spare >= 8) {
            spare -= 8;
            *out++ = static_cast<std::uint8_t>(window >> spare);
        }
    }
    if (seen >= kNoDigit || spare == 6 || window % (1U << spare) != 0) return std::nullopt;
    return bytes;
}

std::optional<Bytes> from_plain_text(std::string_view text) {
    if (std::optional<Bytes> bytes = from_hex(text)) return bytes;
    // Hex with a slip in it has few letters past f, and is left to the reader that can point to the slip.
    const auto letters = std::ranges::count_if(text, [](char digit) { return (digit | 0x20) > 'f'; });
    return letters > 4 ? from_plain_base64(text) : std::nullopt;
}

}  // namespace edhs::list
