// A list's input as UTF-8, piece by piece, without waiting for ever on a pipe.
#pragma once

#include "base/saved_text.hpp"
#include "edhs/list.hpp"
#include "stream/row.hpp"

namespace edhs::stream {

/// `error`, with the input and the line named before its cause.
Error at_line(const ListInput& input, std::uint64_t line, const Error& error);

class TextStream {
public:
    /// Where all good text is ASCII, a garbled start is not taken for UTF-16, which would garble all the
    /// rest.
    enum class Expect : std::uint8_t { any_text, ascii };

    TextStream(ListInput input, Expect expect);

    /// What has been read and not dropped.
    [[nodiscard]] std::string_view text() const { return {buffer_.data(), size_}; }
    /// Forgets the start of the text.
    void drop(std::size_t size);
    /// Adds what has come to the text, or returns false if nothing has by `deadline`. Throws `Error` if a
    /// file ends before the size that it had.
    bool read(Clock::time_point deadline);

    [[nodiscard]] bool has_ended() const { return ended_; }
    [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
    /// How many bytes of the input gave `text`.
    [[nodiscard]] std::uint64_t size_in_input(std::string_view text) const;
    [[nodiscard]] const ListInput& input() const { return input_; }

private:
    ListInput input_;
    Expect expect_;
    TextDecoder decoder_;
    std::string buffer_;  // The text, and room to read into.
    std::size_t size_ = 0;
    std::uint64_t bytes_read_ = 0;
    bool ended_ = false;
};

}  // namespace edhs::stream
