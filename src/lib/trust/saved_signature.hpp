// A signature's file as a stream, since signify may embed a message of any length after its two lines.
#pragma once

#include <string_view>

#include "edhs/message.hpp"

namespace edhs {

inline constexpr std::string_view kTrustedComment = "trusted comment:";

class SavedSignature final : public Source {
public:
    /// Reads as much as a detached signature may have.
    explicit SavedSignature(Message file);

    /// Whether it starts with signify's two lines.
    [[nodiscard]] bool may_embed() const { return header_size_ != 0; }
    /// Whether what follows them can only be a message: neither blank nor minisign's trusted comment.
    [[nodiscard]] bool embeds() const;

    /// Those two lines.
    [[nodiscard]] ByteView header() const { return ByteView(head_).first(header_size_); }
    /// All of a file that embeds nothing. Throws `Error` if it is too long.
    [[nodiscard]] ByteView whole() const;

    /// Reads what follows the header; without one, the whole file.
    std::size_t read(std::span<std::uint8_t> buffer) override;

private:
    std::size_t read_file(std::span<std::uint8_t> buffer);

    Message unread_;
    Bytes head_;
    std::size_t header_size_ = 0;
    std::size_t position_ = 0;
};

}  // namespace edhs
