#include "stream/shard.hpp"

#include <algorithm>

#include "base/compiler.hpp"

namespace edhs::stream {

ShardRows::ShardRows(RowSource& rows, const TextStream& text, const Shard& shard)
    : rows_(rows),
      text_(text),
      given_size_(shard.size),
      takes_the_rest_(shard.index == shard.count && !shard.size) {
    const ListInput& input = text.input();
    if (shard.index == 0 || shard.index > shard.count) {
        throw Error(ErrorKind::bad_argument, "there is no shard " + std::to_string(shard.index) + " of " +
                                                 std::to_string(shard.count));
    }
    if ((shard.count > 1 || shard.size) && !input.size) {
        throw Error(ErrorKind::unsupported,
                    input.name + " is not a regular file, so it cannot be cut into shards",
                    "save it to a file first");
    }
    if (shard.size > input.size) {
        throw Error(ErrorKind::changed,
                    input.name + " has " + std::to_string(*input.size) + " bytes, fewer than the " +
                        std::to_string(*shard.size) + " to be cut into shards",
                    "check that it is the same file, and whole");
    }
    const uint128 size = shard.size.value_or(input.size.value_or(0));
    begin_ = static_cast<std::uint64_t>(size * (shard.index - 1) / shard.count);
    end_ = static_cast<std::uint64_t>(size * shard.index / shard.count);
}

Got ShardRows::next(Row& row, Clock::time_point deadline) {
    for (;;) {
        if (const Got got = rows_.next(row, deadline); got != Got::one) return got;
        if (!last_offset_ && given_size_ && row.offset >= *given_size_) {
            throw Error(ErrorKind::malformed,
                        text_.input().name + " holds no records in its first " +
                            std::to_string(*given_size_) + " bytes",
                        "give its size in bytes");
        }
        last_offset_ = row.offset;
        if (row.offset >= begin_) return row.offset < end_ || takes_the_rest_ ? Got::one : Got::end;
    }
}

double ShardRows::fraction() const {
    const std::uint64_t done = std::clamp(last_offset_.value_or(0), begin_, end_) - begin_;
    return done == 0 ? 0 : static_cast<double>(done) / static_cast<double>(end_ - begin_);
}

ListSummary ShardRows::with_bounds(ListSummary summary) const {
    summary.begin = begin_;
    summary.end = takes_the_rest_ ? text_.bytes_read() : end_;
    if (given_size_) summary.bytes_beyond = *text_.input().size - *given_size_;
    return summary;
}

}  // namespace edhs::stream
