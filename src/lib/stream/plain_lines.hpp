// Lines with no layout, as a scanner types them.
#pragma once

#include "stream/text_stream.hpp"

namespace edhs::stream {

/// A row for each line that is not blank, untrimmed. LF, CR and CRLF each end a line at once, since a scanner
/// sends nothing after its last key.
class PlainLines final : public RowSource {
public:
    /// A line of more than `longest` bytes gives a row of the kind `too_long`, and is skipped.
    PlainLines(const ListInput& input, std::size_t longest)
        : stream_(input, TextStream::Expect::ascii), longest_(longest) {}

    Got next(Row& row, Clock::time_point deadline) override;
    [[nodiscard]] double fraction() const override;

private:
    /// The next `size` bytes, which are then behind us.
    std::string_view take(std::size_t size);

    TextStream stream_;
    std::size_t longest_;
    std::size_t start_ = 0;        // In the stream's text.
    std::ptrdiff_t searched_ = 0;  // So much of the line that is arriving holds no ending.
    std::uint64_t offset_ = 0;
    std::uint64_t number_ = 1;
    bool after_return_ = false;
    bool skipping_ = false;  // The rest of a line that was too long.
    bool has_rows_ = false;
};

}  // namespace edhs::stream
