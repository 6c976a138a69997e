#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace edhs {

/// The same for all names of a file: its device and inode.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Empty unless `path` is a regular file. "-" is the descriptor `standard`, by default stdin.
inline std::optional<FileIdentity> identity_of(const std::string& path, int standard = 0) {
    struct stat status {};
    const bool found = (path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status)) == 0;
    if (!found || !S_ISREG(status.st_mode)) return std::nullopt;
    return FileIdentity(status.st_dev, status.st_ino);
}

}  // namespace edhs
