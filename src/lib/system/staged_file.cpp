#include "system/staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "system/paths.hpp"
#include "system/platform.hpp"

namespace edhs {
namespace {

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

void sync_directory_of(const std::string& path) {
    const Descriptor folder(open(directory_of(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder) static_cast<void>(sync_to_disk(folder.get()));
}

}  // namespace

StagedFile::StagedFile(const std::string& path, OutputOptions options)
    : destination_(find_destination(path, options)),
      options_(options),
      file_(std::move(destination_.stream)) {
    if (file_) return;
    open_staged(options.secret || destination_.old ? 0600 : 0666);
    if (destination_.old) inherit(file_.get(), *destination_.old, destination_.path, options.secret);
}

StagedFile::~StagedFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void StagedFile::open_staged(unsigned mode) {
#ifdef O_TMPFILE
    file_ = Descriptor(open(directory_of(destination_.path).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    if (file_ && access(link_to(file_.get()).c_str(), F_OK) == 0) return;
#endif
    temporary_ = fresh_name_beside(destination_.path);
    file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    if (!file_) throw write_failure(destination_.name);
}

bool StagedFile::is_terminal() const noexcept {
    return destination_.path.empty() && isatty(file_.get()) != 0;
}

void StagedFile::hold_signals() {
    if (!hold_) hold_.emplace();
}

void StagedFile::write(ByteView bytes) {
    if (options_.secret && !temporary_.empty()) hold_signals();
    write_all(file_.get(), bytes, destination_.name);
}

void StagedFile::flush() {
    if (!destination_.path.empty() && options_.durable && !sync_to_disk(file_.get()))
        throw write_failure(destination_.name);
}

void StagedFile::give_name() {
    if (!destination_.path.empty() && !move_to(destination_.path, options_.replace))
        throw exists_already(destination_.name);
}

bool StagedFile::give_free_name(const std::string& path) { return move_to(path, false); }

bool StagedFile::link_as(const std::string& path) const {
    const std::string staged = temporary_.empty() ? link_to(file_.get()) : temporary_;
    return linkat(AT_FDCWD, staged.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool StagedFile::move_to(const std::string& path, bool replace) {
    // Linking never replaces a file, so it is tried first; only a rename can replace one atomically.
    if (!link_as(path)) {
        if (!replace && (errno == EEXIST || access(path.c_str(), F_OK) == 0)) return false;
        hold_signals();
        if (temporary_.empty()) {
            const std::string name = fresh_name_beside(path);
            if (!link_as(name)) throw write_failure(destination_.name);
            temporary_ = name;
        }
        if (std::rename(temporary_.c_str(), path.c_str()) != 0) throw write_failure(destination_.name);
    } else if (!temporary_.empty()) {
        unlink(temporary_.c_str());
    }
    temporary_.clear();
    hold_.reset();
    if (options_.secret) sync_directory_of(path);
    return true;
}

}  // namespace edhs
