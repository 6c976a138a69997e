#pragma once

#include <chrono>
#include <string>

#include "edhs/files.hpp"

namespace edhs::device {

using Deadline = std::chrono::steady_clock::time_point;

/// A terminal device in the mode 8N1, without flow control. No call waits past its deadline, and each
/// throws `Error` if the device is gone.
class SerialPort {
public:
    /// Refuses what is no terminal, and a port that another edhs holds.
    SerialPort(const std::string& path, std::uint32_t baud);

    /// False if the deadline passed first.
    [[nodiscard]] bool write(ByteView bytes, Deadline deadline);
    /// The size of what has arrived; 0 if the deadline passed first.
    std::size_t read(std::span<std::uint8_t> buffer, Deadline deadline);

    [[nodiscard]] const std::string& name() const { return file_.name(); }

private:
    [[nodiscard]] bool wait(short event, Deadline deadline) const;
    [[nodiscard]] std::size_t transferred(ssize_t count, ErrorKind kind) const;

    InputFile file_;
};

}  // namespace edhs::device
