// The frames of the accelerator's serial protocol; see rtl/docs/interfaces.md.
#pragma once

#include <optional>

#include "edhs/types.hpp"

namespace edhs::device {

/// The most bytes in a frame before its CRC.
inline constexpr std::size_t kMaxContent = 252;

/// `content` and its CRC-32, escaped and between delimiters.
Bytes encode_frame(ByteView content);

/// Finds the whole frames in a stream, and passes over all else in constant memory.
class FrameReader {
public:
    /// The content of the frame that `byte` completes, if it completes one.
    std::optional<Bytes> push(std::uint8_t byte);

private:
    Bytes bytes_;
    bool escaped_ = false;
    bool damaged_ = false;
};

/// A device may send any value.
enum class Status : std::uint8_t {
    ok = 0x00,
    invalid = 0x01,
    no_key = 0x02,
    message_changed = 0x03,
    aborted = 0x04,
    taken = 0x10,
    unknown_request = 0x11,
    no_command = 0x12,
    no_entropy = 0x13,
};

struct Reply {
    std::uint8_t tag;  ///< That of the request: below 128.
    Bytes output;
    Status status;
    std::uint32_t cycles;
};

/// Nothing for content that is too short, or is a request.
std::optional<Reply> parse_reply(ByteView content);

}  // namespace edhs::device
