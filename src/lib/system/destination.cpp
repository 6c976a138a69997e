#include "system/destination.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "system/paths.hpp"

namespace edhs {
namespace {

bool is_database(const std::string& path) {
    constexpr char kMagic[] = "SQLite format 3";  // With its NUL.
    constexpr off_t kSmallestPage = 512;
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < kSmallestPage)
        return false;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    char start[sizeof kMagic];
    return read(file.get(), start, sizeof start) == sizeof start &&
           std::string_view(start, sizeof start) == std::string_view(kMagic, sizeof kMagic);
}

/// A gate's database is its only record of who is in, and SQLite trusts the files that it keeps beside one.
void refuse_database(const std::string& path, const std::string& name) {
    for (const std::string_view suffix : {"", "-journal", "-wal", "-shm"}) {
        if (!path.ends_with(suffix) || !is_database(path.substr(0, path.size() - suffix.size()))) continue;
        throw Error(ErrorKind::bad_argument,
                    name + (suffix.empty() ? " is a database" : " belongs to a database"),
                    "write to another file");
    }
}

Destination stream_destination(int descriptor, const std::string& name) {
    if (descriptor < 0) throw write_failure(name);
    return {.name = name, .stream = Descriptor(descriptor)};
}

}  // namespace

Destination find_destination(const std::string& path, const OutputOptions& options) {
    if (path.empty()) {
        throw Error(ErrorKind::bad_argument, "the output's name is empty", "name a file, or - for stdout");
    }
    const std::string name = path == "-" ? "stdout" : path;
    if (const std::optional<int> stream = path == "-" ? STDOUT_FILENO : descriptor_named(path))
        return stream_destination(fcntl(*stream, F_DUPFD_CLOEXEC, 0), name);

    struct stat old {};
    const bool exists = (options.follow_links ? stat(path.c_str(), &old) : lstat(path.c_str(), &old)) == 0;
    if (!exists && errno != ENOENT) throw write_failure(name);  // Such as a link that we may not follow.
    const bool regular = exists && S_ISREG(old.st_mode);
    if (exists && !regular && options.follow_links)
        return stream_destination(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), name);

    Destination file{.name = name, .path = options.follow_links ? behind_links(path) : path};
    if (regular) file.old = old;
    if (regular || !exists) refuse_database(file.path, name);
    if (exists && !options.replace) throw exists_already(name);
    if (!exists && options.secret && !options.replace && is_link(path)) {
        throw Error(ErrorKind::exists,
                    name + " is a symbolic link to " + file.path + ", where there is no file");
    }
    return file;
}

}  // namespace edhs
