#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "edhs/files.hpp"
#include "system/descriptors.hpp"

namespace edhs {
namespace {

int open_for_reading(const std::string& path) {
    const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) throw system_failure(ErrorKind::read, "open", path == "-" ? "stdin" : path);
    return descriptor;
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : InputFile(open_for_reading(path), path == "-" ? "stdin" : path) {}

InputFile::InputFile(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0) return;  // The first read reports it.
    if (S_ISDIR(status.st_mode)) {
        close(descriptor_);
        throw Error(ErrorKind::read, name_ + " is a directory", "name a file");
    }
    if (S_ISREG(status.st_mode)) {
        start_ = std::max<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0);
        size_ = static_cast<std::uint64_t>(std::max<off_t>(status.st_size - start_, 0));
    }
}

InputFile::~InputFile() { close(descriptor_); }

std::size_t InputFile::read(std::span<std::uint8_t> buffer) {
    for (;;) {
        const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
        if (count >= 0) return static_cast<std::size_t>(count);
        if (errno == EAGAIN) {  // A parent may have left the pipe non-blocking.
            pollfd readable{descriptor_, POLLIN, 0};
            poll(&readable, 1, -1);
        } else if (errno != EINTR) {
            throw system_failure(ErrorKind::read, "read", name_);
        }
    }
}

bool InputFile::rewind() { return size_ && lseek(descriptor_, start_, SEEK_SET) == start_; }

template <class Buffer>
Buffer InputFile::read_rest(std::size_t limit, std::string_view what) {
    Buffer bytes(1024);
    std::size_t size = 0;
    while (const std::size_t count = read(std::span(bytes).subspan(size))) {
        size += count;
        if (size > limit) {
            throw Error(ErrorKind::limit,
                        name_ + " is too long: the limit for a " + std::string(what) + " is " +
                            std::to_string(limit) + " bytes",
                        "check that it is the right file");
        }
        if (size == bytes.size()) bytes.resize(std::min(2 * size, limit) + 1);
    }
    bytes.resize(size);
    return bytes;
}

Bytes InputFile::read_all(std::size_t limit, std::string_view what) { return read_rest<Bytes>(limit, what); }
Secret InputFile::read_secret(std::size_t limit, std::string_view what) {
    return read_rest<Secret>(limit, what);
}

}  // namespace edhs
