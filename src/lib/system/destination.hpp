// Where an output's path leads, and whether it may be written.
#pragma once

#include <sys/stat.h>

#include "edhs/files.hpp"
#include "system/descriptors.hpp"

namespace edhs {

/// Either a `stream` or a `path`.
struct Destination {
    std::string name;                  ///< As the user gave it, for messages.
    Descriptor stream{};               ///< Stdout, another open descriptor, a device or a pipe.
    std::string path{};                ///< A file's, with symbolic links resolved.
    std::optional<struct stat> old{};  ///< The regular file that is at `path` now.
};

/// Throws if `options` forbid to write there, and always if a database is there.
Destination find_destination(const std::string& path, const OutputOptions& options);

inline Error exists_already(const std::string& name) { return {ErrorKind::exists, name + " exists already"}; }

}  // namespace edhs
