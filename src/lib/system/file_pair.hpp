// Replacing both files of a key pair, or neither.
#pragma once

#include "system/staged_file.hpp"

namespace edhs {

/// Processes that name one `marker_path` take turns, and the marker stays if SIGKILL or a crash comes between
/// the two files.
void commit_pair(StagedFile& open_half, StagedFile& secret_half, const std::string& marker_path);

[[nodiscard]] bool pair_is_unfinished(const std::string& marker_path);

}  // namespace edhs
