#include "list/root.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <filesystem>

#include "base/text.hpp"
#include "system/descriptors.hpp"

namespace edhs::list {
namespace {

#ifdef O_PATH
constexpr int kFolderFlags = O_PATH | O_DIRECTORY | O_CLOEXEC;  // A folder need not be readable.
#else
constexpr int kFolderFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
#endif

/// Opens `path` below the folder `root` one step at a time, following no link. So a link that is put in
/// after the path was resolved leads nowhere. Returns −1, with errno set, on failure.
int open_without_links(int root, const std::filesystem::path& path) {
    constexpr int kFileFlags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int current = root;
    for (auto step = path.begin(); step != path.end() && current >= 0; ++step) {
        const int flags = std::next(step) == path.end() ? kFileFlags : kFolderFlags;
        const int next = openat(current, step->c_str(), flags | O_NOFOLLOW);
        const int cause = errno;
        if (current != root) close(current);
        errno = cause;
        current = next;
    }
    return current;
}

}  // namespace

Root::Root(const std::optional<std::string>& path) {
    if (!path) return;
    char resolved[PATH_MAX];
    descriptor_ = realpath(path->c_str(), resolved) == nullptr ? -1 : ::open(resolved, kFolderFlags);
    if (descriptor_ < 0) throw system_failure(ErrorKind::read, "open the root", *path, "name a folder");
    path_ = resolved;
}

Root::~Root() {
    if (descriptor_ >= 0) close(descriptor_);
}

std::unique_ptr<InputFile> Root::open(std::string_view path) const {
    if (descriptor_ < 0)
        throw Error(ErrorKind::unsupported, "the field 'file' is refused").with(Remedy::name_root);
    const std::string name = "the file " + quoted_text(path);
    if (path.empty() || path.size() >= PATH_MAX || path.find('\0') != std::string::npos) {
        throw Error(ErrorKind::malformed, name + " is no path");
    }
    // One answer for all that lies outside, so that a list cannot learn which files exist there.
    std::error_code problem;
    const std::filesystem::path inside =
        std::filesystem::weakly_canonical(std::filesystem::path(path_) / path, problem)
            .lexically_relative(path_);
    if (problem || inside.empty() || *inside.begin() == "..")
        throw Error(ErrorKind::malformed, name + " lies outside the root folder")
            .with(Remedy::keep_under_root);

    // Looking first keeps a device from being opened at all; the second look is the one that counts.
    struct stat status {};
    if (fstatat(descriptor_, inside.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0)
        throw system_failure(ErrorKind::read, "open", name);
    if (S_ISREG(status.st_mode)) {
        const int descriptor = open_without_links(descriptor_, inside);
        if (descriptor < 0) throw system_failure(ErrorKind::read, "open", name);
        auto file = std::make_unique<InputFile>(descriptor, name);
        if (file->size()) return file;
    }
    throw Error(ErrorKind::malformed, name + " is not a regular file");
}

}  // namespace edhs::list
