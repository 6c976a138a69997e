#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/random.hpp"
#include "edhs/codec.hpp"
#include "edhs/files.hpp"
#include "system/descriptors.hpp"

namespace edhs {
namespace {

Error write_failure(std::string_view name) { return system_failure(ErrorKind::write, "write", name); }
Error exists_already(const std::string& name) { return {ErrorKind::exists, name + " exists already"}; }

/// With its trailing slash.
std::string directory_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

/// Where `path` leads, whether or not a file is there.
std::string behind_links(std::string path) {
    char buffer[PATH_MAX];
    for (int hops = 0; hops < 40; ++hops) {
        const ssize_t size = readlink(path.c_str(), buffer, sizeof buffer);
        if (size <= 0) break;
        path = (buffer[0] == '/' ? "" : directory_of(path)) +
               std::string(buffer, static_cast<std::size_t>(size));
    }
    if (realpath(directory_of(path).c_str(), buffer) == nullptr) return path;
    return std::string(buffer) + "/" + path.substr(path.rfind('/') + 1);
}

std::string fresh_name_beside(const std::string& path) {
    std::uint8_t suffix[8];
    fill_random(suffix);
    return directory_of(path) + ".edhs-" + to_hex(suffix);
}

std::string link_to(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

/// Gives a new file the owner and mode of the `old` one at `path`, as far as that is allowed and exposes
/// nothing.
void inherit(int descriptor, const struct stat& old, const std::string& path, bool secret) {
    // Anyone can leave a file in a folder such as /tmp, and must not come by a secret that way.
    struct stat folder {};
    const bool anyones = stat(directory_of(path).c_str(), &folder) != 0 || (folder.st_mode & S_IWOTH) != 0;
    const bool same_group = (!(secret && anyones) && fchown(descriptor, old.st_uid, old.st_gid) == 0) ||
                            fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    mode_t mode = old.st_mode & 0777;
    if (!same_group) mode &= 0707 | (mode & 07) << 3;
    fchmod(descriptor, secret ? (mode & S_IWUSR) | S_IRUSR : mode);
}

/// A file that is locked while two others are replaced, and that is not empty while they may be at odds.
class Marker {
public:
    explicit Marker(std::string path) : path_(std::move(path)) {
        struct stat held {
        }, named{};
        do {  // The holder before us removes the file that we waited on.
            if (descriptor_ >= 0) close(descriptor_);
            descriptor_ = open(path_.c_str(), O_CREAT | O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
            // A folder that we may not write to can still hold links to files elsewhere.
            if (descriptor_ < 0 && (errno == EACCES || errno == EROFS)) return;
            if (descriptor_ < 0) throw write_failure(path_);
            while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
            }
        } while (fstat(descriptor_, &held) == 0 &&
                 (lstat(path_.c_str(), &named) != 0 || named.st_ino != held.st_ino));
        stays_ = held.st_size != 0;
    }
    Marker(const Marker&) = delete;
    Marker& operator=(const Marker&) = delete;
    ~Marker() {
        if (descriptor_ < 0) return;
        if (!stays_) unlink(path_.c_str());
        close(descriptor_);
    }

    void raise(const std::string& text) const {
        if (descriptor_ < 0) return;
        write_all(descriptor_, bytes_of(text), path_);
        fsync(descriptor_);
    }
    void set_at_odds(bool at_odds) { stays_ = at_odds; }

private:
    std::string path_;
    int descriptor_ = -1;
    bool stays_ = false;
};

void sync_directory_of(const std::string& path) {
    const int descriptor = open(directory_of(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

}  // namespace

/// While any of these lives, its thread's signals wait.
class OutputFile::SignalHold {
public:
    SignalHold() {
        sigset_t all;
        sigfillset(&all);
        if (count_++ == 0) pthread_sigmask(SIG_BLOCK, &all, &before_);
    }
    SignalHold(const SignalHold&) = delete;
    SignalHold& operator=(const SignalHold&) = delete;
    ~SignalHold() {
        if (--count_ == 0) pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    static inline thread_local unsigned count_ = 0;
    static inline thread_local sigset_t before_;
};

void write_all(int descriptor, ByteView bytes, std::string_view name) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd writable{descriptor, POLLOUT, 0};
            poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            throw write_failure(name);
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
    : name_(path == "-" ? "stdout" : path), options_(options) {
    if (path.empty()) {
        throw Error(ErrorKind::bad_argument, "the output's name is empty", "name a file, or - for stdout");
    }
    if (const std::optional<int> stream = path == "-" ? STDOUT_FILENO : descriptor_named(path)) {
        descriptor_ = fcntl(*stream, F_DUPFD_CLOEXEC, 0);
        if (descriptor_ < 0) throw write_failure(name_);
        return;
    }
    struct stat old {};
    const bool exists = (options.follow_links ? stat(path.c_str(), &old) : lstat(path.c_str(), &old)) == 0;
    if (!exists && errno != ENOENT) throw write_failure(name_);  // Such as a link that we may not follow.
    const bool regular = exists && S_ISREG(old.st_mode);
    if (exists && !regular && options.follow_links) {
        descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
        if (descriptor_ < 0) throw write_failure(name_);
        return;
    }
    if (exists && !options.replace) throw exists_already(name_);
    if (!exists && options.secret && !options.replace && lstat(path.c_str(), &old) == 0) {
        throw Error(ErrorKind::exists,
                    name_ + " is a symbolic link to " + behind_links(path) + ", where there is no file");
    }
    target_ = options.follow_links ? behind_links(path) : path;
    open_staged(options.secret || regular ? 0600 : 0666);
    if (regular) inherit(descriptor_, old, target_, options.secret);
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
    if (descriptor_ < 0) throw write_failure(name_);
}

OutputFile::~OutputFile() {
    close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(ByteView bytes) {
    if (options_.secret && !temporary_.empty() && !hold_) hold_ = std::make_unique<SignalHold>();
    write_all(descriptor_, bytes, name_);
}

void OutputFile::flush() {
    if (!target_.empty() && options_.durable && fsync(descriptor_) != 0) throw write_failure(name_);
}

void OutputFile::give_name() {
    if (target_.empty()) return;
    // Linking never replaces a file, so it is tried first; only a rename can replace one atomically.
    const std::string staged = temporary_.empty() ? link_to(descriptor_) : temporary_;
    const auto link_as = [&](const std::string& path) {
        return linkat(AT_FDCWD, staged.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (!link_as(target_)) {
        if (!options_.replace && (errno == EEXIST || access(target_.c_str(), F_OK) == 0))
            throw exists_already(name_);
        if (!hold_) hold_ = std::make_unique<SignalHold>();
        if (temporary_.empty()) {
            temporary_ = fresh_name_beside(target_);
            if (!link_as(temporary_)) throw write_failure(name_);
        }
        if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw write_failure(name_);
    } else if (!temporary_.empty()) {
        unlink(temporary_.c_str());
    }
    temporary_.clear();
    hold_.reset();
    if (options_.secret) sync_directory_of(target_);
}

void OutputFile::commit() {
    flush();
    give_name();
}

void OutputFile::commit_pair(OutputFile& open_half, OutputFile& secret_half, const std::string& marker_path) {
    const std::string& target = open_half.target_;
    if (!target.empty() && target == secret_half.target_) {
        throw Error(ErrorKind::bad_argument, open_half.name_ + " and " + secret_half.name_ + " are one file");
    }
    open_half.flush();
    secret_half.flush();
    const SignalHold hold;
    Marker marker(marker_path);
    marker.raise(open_half.name_ + " and " + secret_half.name_ +
                 " were being replaced, and may not be a pair.\n");

    // The public half goes first, so that no secret is set aside or lost before the last step.
    const std::string old = fresh_name_beside(target);
    const bool had_old = open_half.options_.replace && access(target.c_str(), F_OK) == 0;
    if (had_old && link(target.c_str(), old.c_str()) != 0 && std::rename(target.c_str(), old.c_str()) != 0) {
        throw write_failure(open_half.name_);
    }
    bool named = false;
    try {
        open_half.give_name();
        named = !target.empty();
        secret_half.give_name();
    } catch (...) {
        const bool undone =
            had_old ? std::rename(old.c_str(), target.c_str()) == 0 : !named || unlink(target.c_str()) == 0;
        if (undone) unlink(old.c_str());  // A rename between two names of one file leaves both.
        if (!undone && named) marker.set_at_odds(true);
        throw;
    }
    unlink(old.c_str());
    marker.set_at_odds(false);
}

bool OutputFile::pair_is_unfinished(const std::string& marker_path) {
    struct stat status {};
    return stat(marker_path.c_str(), &status) == 0 && status.st_size != 0;
}

void write_file(const std::string& path, ByteView bytes, OutputOptions options) {
    OutputFile file(path, options);
    file.write(bytes);
    file.commit();
}

}  // namespace edhs
