// What is under a folder.
#pragma once

#include <string>
#include <vector>

namespace edhs {

struct FolderEntry {
    std::string path;  ///< From the folder, without "./".
    /// Why it is neither a regular file nor a link to one in the folder, such as "it is a pipe"; or empty.
    std::string flaw{};
    std::string target{};  ///< For such a link, that file's `path`.
};

/// Everything but the folders themselves, hidden or not, sorted by the bytes of its path. No link is followed
/// into a folder. Throws `Error` if any folder cannot be read.
[[nodiscard]] std::vector<FolderEntry> walk_folder(const std::string& folder);

}  // namespace edhs
