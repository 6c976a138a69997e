#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "base/random.hpp"
#include "edhs/codec.hpp"
#include "edhs/files.hpp"

namespace edhs {
namespace {

/// With its trailing slash.
std::string directory_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

std::string fresh_name_beside(const std::string& path) {
    std::uint8_t suffix[8];
    fill_random(suffix);
    return directory_of(path) + ".edhs-" + to_hex(suffix);
}

std::string link_to(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

Error exists_already(const std::string& name) { return Error(ErrorKind::exists, name + " exists already"); }

}  // namespace

void write_all(int descriptor, ByteView bytes, std::string_view name) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd writable{descriptor, POLLOUT, 0};
            poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            throw system_failure(ErrorKind::write, "write", name);
        }
    }
}

void refuse_to_overwrite(const std::string& output, const std::vector<std::string>& inputs) {
    const auto is_regular = [](const std::string& path, int standard, struct stat& status) {
        return (path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status)) == 0 &&
               S_ISREG(status.st_mode);
    };
    struct stat out {};
    if (!is_regular(output, STDOUT_FILENO, out)) return;
    for (const std::string& input : inputs) {
        struct stat in {};
        if (is_regular(input, STDIN_FILENO, in) && in.st_dev == out.st_dev && in.st_ino == out.st_ino) {
            throw Error(ErrorKind::bad_argument,
                        (output == "-" ? "stdout" : "the output " + output) +
                            " is the same file as the input " + (input == "-" ? "on stdin" : input),
                        "write to another file");
        }
    }
}

OutputFile::OutputFile(const std::string& path, OutputOptions options)
    : name_(path == "-" ? "stdout" : path), replace_(options.replace) {
    if (path.empty())
        throw Error(ErrorKind::bad_argument, "the output's name is empty", "name a file, or - for stdout");
    struct stat status {};
    const bool exists = path != "-" && stat(path.c_str(), &status) == 0;
    if (const std::optional<int> stream = path == "-" ? STDOUT_FILENO : descriptor_named(path)) {
        descriptor_ = fcntl(*stream, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(status.st_mode)) {
        descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
    } else {
        if (exists && !replace_) throw exists_already(name_);
        char resolved[PATH_MAX];
        target_ = realpath(path.c_str(), resolved) != nullptr ? resolved : path;
        open_staged(options.secret ? 0600 : exists ? status.st_mode & 0666 : 0666);
    }
    if (descriptor_ < 0) throw system_failure(ErrorKind::write, "write", name_);
}

void OutputFile::open_staged(unsigned mode) {
#ifdef O_TMPFILE
    descriptor_ = open(directory_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor_ >= 0) {
        if (access(link_to(descriptor_).c_str(), F_OK) == 0) return;
        close(descriptor_);
    }
#endif
    temporary_ = fresh_name_beside(target_);
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
}

OutputFile::~OutputFile() {
    close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(ByteView bytes) { write_all(descriptor_, bytes, name_); }

void OutputFile::commit() {
    if (target_.empty()) return;
    if (fsync(descriptor_) != 0) throw system_failure(ErrorKind::write, "write", name_);

    // Linking never replaces a file, so it is tried first; only a rename can replace one atomically.
    const std::string staged = temporary_.empty() ? link_to(descriptor_) : temporary_;
    const auto link_as = [&](const std::string& path) {
        return linkat(AT_FDCWD, staged.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target_)) return;
    if (!replace_ && (errno == EEXIST || access(target_.c_str(), F_OK) == 0)) throw exists_already(name_);
    if (temporary_.empty()) {
        temporary_ = fresh_name_beside(target_);
        if (!link_as(temporary_)) throw system_failure(ErrorKind::write, "write", name_);
    }
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0)
        throw system_failure(ErrorKind::write, "write", name_);
    temporary_.clear();
}

void write_file(const std::string& path, ByteView bytes, OutputOptions options) {
    OutputFile file(path, options);
    file.write(bytes);
    file.commit();
}

}  // namespace edhs
