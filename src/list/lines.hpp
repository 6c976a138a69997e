// A stream as numbered lines, without waiting for ever on a pipe.
#pragma once

#include <chrono>
#include <string>

#include "base/input_file.hpp"
#include "list/decoder.hpp"

namespace edhs::list {

using Clock = std::chrono::steady_clock;

/// The longest line, and the longest row of several lines, in bytes of UTF-8.
inline constexpr std::size_t kMaxLineSize = std::size_t{16} << 20;

struct Input {
    Input(Source& bytes, std::string label) : source(bytes), name(std::move(label)) {}
    Input(InputFile& file)
        : source(file), name(file.name()), size(file.size()), descriptor(size ? -1 : file.descriptor()) {}

    /// An `Error` that names the input and the line.
    [[nodiscard]] Error failure(std::uint64_t line, const std::string& cause, std::string hint) const;

    Source& source;
    std::string name;
    std::optional<std::uint64_t> size;  ///< Of a regular file.
    int descriptor = -1;                ///< To wait on, if reading may block.
};

struct Line {
    std::string_view text;     ///< Without its ending; valid until the next line is asked for.
    std::uint64_t number = 0;  ///< From 1.
    std::uint64_t offset = 0;  ///< In the text as UTF-8.
};

enum class Got : std::uint8_t { one, nothing_yet, end };

/// Lines end in LF or CRLF, or all of them in CR if the first does.
class LineReader {
public:
    explicit LineReader(Input input);

    /// Gives `nothing_yet` if no whole line has come by `deadline`. Throws past `kMaxLineSize`.
    Got next(Line& line, Clock::time_point deadline);

    /// Keeps the text from `first` on, until `release` or `replay`.
    void hold(const Line& first) { held_ = first; }
    [[nodiscard]] bool is_holding() const { return held_.has_value(); }
    /// The held lines up to the end of `last`, as one.
    Line release(const Line& last);
    /// Goes back, so that the first held line comes next.
    void replay();

    /// What offsets run up to, for a regular file: exactly for UTF-8, and roughly for UTF-16.
    [[nodiscard]] std::optional<std::uint64_t> extent() const;

    [[nodiscard]] const Input& input() const { return input_; }

private:
    [[nodiscard]] std::size_t find_ending();
    void check_length(std::size_t end) const;
    bool fill(Clock::time_point deadline);

    Input input_;
    TextDecoder decoder_;
    Bytes piece_ = Bytes(std::size_t{64} << 10);
    std::string buffer_;
    std::uint64_t buffer_offset_ = 0;
    std::size_t start_ = 0;     // Of the next line, in the buffer.
    std::size_t searched_ = 0;  // Up to here that line has no ending.
    std::uint64_t number_ = 1;
    std::optional<Line> held_;
    char ending_ = 0;  // Until the first line has shown it.
    bool exhausted_ = false;
};

}  // namespace edhs::list
