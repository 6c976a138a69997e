#include "device/frame.hpp"

#include <utility>

namespace edhs::device {
namespace {

constexpr std::uint8_t kDelimiter = 0xc0, kEscape = 0xdb, kEscapedDelimiter = 0xdc, kEscapedEscape = 0xdd;
constexpr std::size_t kCrcSize = 4;

/// As in Ethernet and zlib.
std::uint32_t crc32(ByteView bytes) {
    std::uint32_t crc = ~0U;
    for (const std::uint8_t byte : bytes) {
        crc ^= byte;
        for (int i = 0; i < 8; ++i) crc = (crc >> 1) ^ (0xedb88320U * (crc & 1));
    }
    return ~crc;
}

/// The little-endian number in the last four bytes.
std::uint32_t last_word(ByteView bytes) {
    std::uint32_t word = 0;
    for (const std::uint8_t byte : bytes.last(4)) word = word >> 8 | std::uint32_t{byte} << 24;
    return word;
}

}  // namespace

Bytes encode_frame(ByteView content) {
    Bytes frame{kDelimiter};
    const auto put = [&](std::uint8_t byte) {
        if (byte == kDelimiter || byte == kEscape) frame.push_back(kEscape);
        frame.push_back(byte == kDelimiter ? kEscapedDelimiter : byte == kEscape ? kEscapedEscape : byte);
    };
    for (const std::uint8_t byte : content) put(byte);
    const std::uint32_t crc = crc32(content);
    for (std::size_t i = 0; i < kCrcSize; ++i) put(static_cast<std::uint8_t>(crc >> (8 * i)));
    frame.push_back(kDelimiter);
    return frame;
}

std::optional<Bytes> FrameReader::push(std::uint8_t byte) {
    if (byte == kDelimiter) {
        FrameReader ended = std::exchange(*this, {});
        if (ended.escaped_ || ended.damaged_ || ended.bytes_.size() <= kCrcSize) return std::nullopt;
        const std::uint32_t crc = last_word(ended.bytes_);
        ended.bytes_.resize(ended.bytes_.size() - kCrcSize);
        if (crc != crc32(ended.bytes_)) return std::nullopt;
        return std::move(ended.bytes_);
    }
    if (std::exchange(escaped_, false)) {
        damaged_ |= byte != kEscapedDelimiter && byte != kEscapedEscape;
        byte = byte == kEscapedDelimiter ? kDelimiter : kEscape;
    } else if (byte == kEscape) {
        escaped_ = true;
        return std::nullopt;
    }
    damaged_ |= bytes_.size() == kMaxContent + kCrcSize;
    if (!damaged_) bytes_.push_back(byte);
    return std::nullopt;
}

std::optional<Reply> parse_reply(ByteView content) {
    if (content.size() < 6 || content[0] < 0x80) return std::nullopt;
    return Reply{.tag = static_cast<std::uint8_t>(content[0] & 0x7f),
                 .output = {content.begin() + 1, content.end() - 5},
                 .status = static_cast<Status>(content[content.size() - 5]),
                 .cycles = last_word(content)};
}

}  // namespace edhs::device
