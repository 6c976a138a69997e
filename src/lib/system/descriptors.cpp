#include "system/descriptors.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <system_error>

#include "system/file_identity.hpp"

namespace edhs {

Descriptor::~Descriptor() {
    const int cause = errno;  // Of a failure that is about to be reported.
    if (number_ >= 0) close(number_);
    errno = cause;
}

Error system_failure(ErrorKind kind, std::string_view action, std::string_view name, std::string hint) {
    const std::string cause = std::generic_category().message(errno);
    return Error(kind, "cannot " + std::string(action) + " " + std::string(name) + ": " + cause,
                 std::move(hint));
}

std::optional<int> descriptor_named(std::string_view path) {
    if (path == "/dev/stdin") return STDIN_FILENO;
    if (path == "/dev/stdout") return STDOUT_FILENO;
    if (path == "/dev/stderr") return STDERR_FILENO;
    for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
        if (!path.starts_with(folder)) continue;
        int number = 0;
        const auto [stop, problem] = std::from_chars(path.begin() + folder.size(), path.end(), number);
        if (problem == std::errc{} && stop == path.end()) return number;
    }
    return std::nullopt;
}

std::size_t write_some(int descriptor, ByteView bytes, std::string_view name) {
    for (;;) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) return static_cast<std::size_t>(count);
        if (errno == EAGAIN) {  // A parent may have left the pipe non-blocking.
            pollfd writable{descriptor, POLLOUT, 0};
            poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            throw write_failure(name);
        }
    }
}

void write_all(int descriptor, ByteView bytes, std::string_view name) {
    while (!bytes.empty()) bytes = bytes.subspan(write_some(descriptor, bytes, name));
}

void refuse_to_overwrite(const std::string& output, const std::vector<std::string>& inputs) {
    const std::optional<FileIdentity> written = identity_of(output, STDOUT_FILENO);
    if (!written) return;
    for (const std::string& input : inputs) {
        if (identity_of(input) == written) {
            throw Error(ErrorKind::bad_argument,
                        (output == "-" ? "stdout" : "the output " + output) +
                            " is the same file as the input " + (input == "-" ? "on stdin" : input),
                        "write to another file");
        }
    }
}

}  // namespace edhs
