#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace edhs {

/// Malformed input, a limit, or a failed system call. An invalid signature is a `Verdict`, never an `Error`.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause, std::string hint = {})
        : std::runtime_error(cause), hint_(std::move(hint)) {}

    /// What to do about it; may be empty.
    [[nodiscard]] const std::string& hint() const noexcept { return hint_; }

private:
    std::string hint_;
};

}  // namespace edhs
