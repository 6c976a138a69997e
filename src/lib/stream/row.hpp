// A row is the text of one record, cut out but not yet parsed.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>

namespace edhs::stream {

using Clock = std::chrono::steady_clock;

enum class RowKind : std::uint8_t {
    line,  ///< Plain text.
    json,
    table,
    stray,     ///< Text before the first JSON object or the header, that is no title.
    too_long,  ///< A plain line past the limit. Its text is not kept.
};

struct Row {
    std::string_view text;     ///< Without its line ending.
    std::uint64_t number = 0;  ///< Of the line where it begins, from 1.
    std::uint64_t offset = 0;  ///< Where it begins, in bytes of the input.
    RowKind kind = RowKind::line;
};

enum class Got : std::uint8_t { one, nothing_yet, end };

class RowSource {
public:
    /// The next row, valid until the next call; `nothing_yet` if none has come by `deadline`, or after much
    /// that is no row. Throws `Error` for an input without rows, one that cannot be read, or one past a
    /// limit.
    virtual Got next(Row& row, Clock::time_point deadline) = 0;

    /// How much has been read, from 0 to 1; always 0 for a pipe.
    [[nodiscard]] virtual double fraction() const = 0;

protected:
    ~RowSource() = default;
};

}  // namespace edhs::stream
