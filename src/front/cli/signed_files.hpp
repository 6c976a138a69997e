// What `sign` and `verify` share about files and the signatures beside them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "edhs/error.hpp"

namespace edhs::cli {

/// The same for all names of a file: its device and inode.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Empty unless `path` is a regular file. "-" is stdin.
std::optional<FileIdentity> identity_of(const std::string& path);

/// Throws unless FILE and `suffix` name another file beside FILE.
void check_suffix(const std::string& suffix);

void refuse_usage(bool wrong, const char* cause, const char* hint);

/// `naming`, but for failed reads and writes, which name their own files.
template <class Step>
auto naming_content(const std::string& name, Step&& step) {
    try {
        return step();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::read || error.kind() == ErrorKind::write) throw;
        throw error.in(name);
    }
}

}  // namespace edhs::cli
