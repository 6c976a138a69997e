#include "system/folder_tree.hpp"

#include <algorithm>
#include <filesystem>

#include "edhs/error.hpp"

namespace edhs {
namespace {

namespace fs = std::filesystem;

FolderEntry link_entry(const fs::path& link, std::string path, const fs::path& root) {
    std::error_code dangles;
    const fs::path target = fs::canonical(link, dangles);
    if (dangles) return {std::move(path), "it is a link to nothing"};
    const fs::path inside = target.lexically_relative(root);
    if (inside.empty() || *inside.begin() == "..") return {std::move(path), "it is a link out of the folder"};
    if (!fs::is_regular_file(target)) return {std::move(path), "it is a link to a folder or a special file"};
    return {std::move(path), "", inside.string()};
}

}  // namespace

std::vector<FolderEntry> walk_folder(const std::string& folder) try {
    const fs::path root = fs::canonical(folder);
    std::vector<FolderEntry> entries;
    std::vector<std::string> unread = {""};  // Each as the start of its entries' paths.
    while (!unread.empty()) {
        const std::string prefix = std::move(unread.back());
        unread.pop_back();
        for (const fs::directory_entry& entry : fs::directory_iterator(fs::path(folder) / prefix)) {
            std::string path = prefix + entry.path().filename().string();
            if (entry.is_symlink()) {
                entries.push_back(link_entry(entry.path(), std::move(path), root));
            } else if (entry.is_directory()) {
                unread.push_back(path + "/");
            } else {
                entries.push_back(
                    {std::move(path), entry.is_regular_file() ? "" : "it is a device, a pipe or a socket"});
            }
        }
    }
    std::ranges::sort(entries, {}, &FolderEntry::path);
    return entries;
} catch (const fs::filesystem_error& error) {
    throw Error(ErrorKind::read,
                "cannot read the folder " + error.path1().string() + ": " + error.code().message());
}

}  // namespace edhs
