// One share of a list, for a process of its own.
#pragma once

#include "stream/text_stream.hpp"

namespace edhs::stream {

/// The rows that begin in one part of a file. Those before it are cut but not parsed, which gives the line
/// numbers of the whole file.
class ShardRows final : public RowSource {
public:
    /// Throws `Error` for a shard that there cannot be, and for a part of anything but a regular file.
    ShardRows(RowSource& rows, const TextStream& text, const Shard& shard);

    Got next(Row& row, Clock::time_point deadline) override;
    [[nodiscard]] double fraction() const override;

    /// `summary` with the shard's bytes, once reading has ended.
    [[nodiscard]] ListSummary with_bounds(ListSummary summary) const;

private:
    RowSource& rows_;
    const TextStream& text_;
    std::optional<std::uint64_t> given_size_;
    std::uint64_t begin_ = 0, end_ = 0;
    bool takes_the_rest_;  // What is added to the file meanwhile, too.
    std::optional<std::uint64_t> last_offset_;
};

}  // namespace edhs::stream
