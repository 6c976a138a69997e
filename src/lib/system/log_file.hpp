#pragma once

#include <atomic>

#include "system/descriptors.hpp"

namespace edhs {

/// Lines that must be there at once, and stay if the process is killed. A file keeps what it holds, and grows
/// by whole lines. The path "-" is stdout. A database is refused.
class LogFile {
public:
    explicit LogFile(const std::string& path);

    /// Each of `lines` ends with a line feed. If the disk fills up, the line that did not fit is cut off
    /// again. While `stop` is true, a reader that takes nothing more is not waited for: that is an `Error`.
    void append(std::string_view lines, const std::atomic<bool>& stop = false);

    /// The whole lines that have gone out, also after `append` has thrown.
    [[nodiscard]] std::uint64_t lines_written() const { return lines_written_; }

private:
    void wait_for_room(const std::atomic<bool>& stop) const;
    void cut_off(std::size_t size) const;

    std::string name_;
    Descriptor file_;
    std::uint64_t lines_written_ = 0;
};

}  // namespace edhs
