// A list as numbered lines, some of which can be read again.
#pragma once

#include "stream/text_stream.hpp"

namespace edhs::stream {

/// The longest line, and the longest row of several lines, in bytes of UTF-8.
inline constexpr std::size_t kMaxLineSize = std::size_t{16} << 20;

/// Lines end in LF or CRLF, or all of them in CR if the first does. So a quoted cell keeps a CR of its own.
class LineReader {
public:
    explicit LineReader(const ListInput& input) : stream_(input, TextStream::Expect::any_text) {}

    /// Gives `nothing_yet` if no whole line has come by `deadline`. Throws past `kMaxLineSize`.
    Got next(Row& line, Clock::time_point deadline);

    /// Keeps the text from the line that was read last on, until `release` or `replay`.
    void hold() { held_ = last_; }
    [[nodiscard]] bool is_holding() const { return held_.has_value(); }
    /// The held lines, as one that ends with the line that was read last.
    [[nodiscard]] Row held() const;
    void release() { held_.reset(); }
    /// Goes back, so that the first held line comes next.
    void replay();

    [[nodiscard]] std::uint64_t next_number() const { return next_.number; }
    [[nodiscard]] const TextStream& stream() const { return stream_; }

private:
    /// Where a line begins.
    struct Place {
        std::size_t in_text = 0;
        std::uint64_t in_input = 0;
        std::uint64_t number = 1;
    };

    [[nodiscard]] std::size_t find_ending();
    [[nodiscard]] std::string_view text_between(const Place& from, std::size_t end) const;
    void check_length(std::size_t end) const;
    bool fill(Clock::time_point deadline);

    TextStream stream_;
    Place last_, next_;
    std::optional<Place> held_;
    std::size_t searched_ = 0;  // Up to here the next line has no ending.
    char ending_ = 0;           // Until the first line has shown it.
};

}  // namespace edhs::stream
