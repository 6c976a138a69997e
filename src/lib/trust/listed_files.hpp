#pragma once

#include "edhs/checksums.hpp"

namespace edhs {

inline FileFinding unlisted_file(const std::string& path) {
    return {path, FileState::unlisted, "it is not in the signed list"};
}

/// Drops the findings of missing files, unless no other file was there to be checked.
void ignore_missing_files(std::vector<FileFinding>& findings);

}  // namespace edhs
