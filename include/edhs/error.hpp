#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace edhs {

/// What went wrong, for a caller that must act on it. Later releases may add kinds at the end.
enum class ErrorKind : std::uint8_t {
    malformed,          ///< The input is not what it should be.
    ambiguous,          ///< The input can be read in more than one way, and the caller must name one.
    unsupported,        ///< The input is well formed, but of a kind that edhs or this CPU cannot use.
    bad_argument,       ///< Options that contradict each other, or that the scheme or format has no use for.
    wrong_protocol,     ///< A signature of another protocol than its key calls for.
    passphrase_needed,  ///< The key is encrypted, and no passphrase was given.
    wrong_passphrase,
    limit,     ///< A size, depth or memory limit would be passed.
    read,      ///< A file or device could not be read.
    write,     ///< A file, device or database could not be written.
    exists,    ///< An output is there already, and may not be replaced.
    changed,   ///< An input changed while it was in use.
    internal,  ///< The system or a library failed.
};

/// Malformed input, a limit, or a failed system call. An invalid signature is a `Verdict`, never an `Error`.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& cause, std::string hint = {})
        : std::runtime_error(cause), hint_(std::move(hint)), kind_(kind) {}

    /// Of the kind `malformed`.
    explicit Error(const std::string& cause, std::string hint = {})
        : Error(ErrorKind::malformed, cause, std::move(hint)) {}

    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

    /// What to do about it; may be empty.
    [[nodiscard]] const std::string& hint() const noexcept { return hint_; }

private:
    std::string hint_;
    ErrorKind kind_;
};

}  // namespace edhs
