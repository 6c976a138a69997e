// Moments, as the dates of keys need them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace edhs {

using Time = std::chrono::sys_seconds;

[[nodiscard]] inline Time current_time() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

/// RFC 3339, as in 2031-05-17T18:02:11Z or 2031-05-17T20:02:11.5+02:00. A fraction of a second is dropped.
/// Throws `Error` for any other text.
[[nodiscard]] Time parse_time(std::string_view text);

/// RFC 3339, in UTC.
[[nodiscard]] std::string format_time(Time time);

}  // namespace edhs
