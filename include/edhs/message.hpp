// Messages of any size: in memory, or streamed.
#pragma once

#include <concepts>

#include "edhs/types.hpp"

namespace edhs {

/// A stream of bytes.
class Source {
public:
    virtual ~Source() = default;

    /// Fills the start of `buffer` and returns how much of it: 0 only at the end. Throws on failure.
    virtual std::size_t read(std::span<std::uint8_t> buffer) = 0;

    /// Goes back to the first byte, or returns false and changes nothing if the stream cannot.
    virtual bool rewind() { return false; }

protected:
    Source() = default;
    Source(const Source&) = default;
    Source& operator=(const Source&) = default;
};

/// A reference to the bytes that are signed. It owns nothing, and converts from bytes or from a `Source`.
class Message {
public:
    Message() = default;
    template <std::convertible_to<ByteView> Range>
    Message(const Range& bytes) noexcept : bytes_(bytes) {}
    Message(Source& source) noexcept : source_(&source) {}

    /// The stream, or null for a message in memory.
    [[nodiscard]] Source* source() const noexcept { return source_; }
    /// The message, if it is in memory.
    [[nodiscard]] ByteView bytes() const noexcept { return bytes_; }

    /// Passes the message to `consume(ByteView)` piece by piece, which uses up a stream.
    template <class Consumer>
    void feed(Consumer&& consume) const {
        if (source_ == nullptr) {
            consume(bytes_);
            return;
        }
        std::array<std::uint8_t, 32768> buffer;
        while (const std::size_t size = source_->read(buffer)) consume(ByteView(buffer.data(), size));
    }

private:
    ByteView bytes_{};
    Source* source_ = nullptr;
};

}  // namespace edhs
