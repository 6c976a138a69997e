// Files against the entries of a list of checksums.
#include "trust/listed_files.hpp"

#include <algorithm>
#include <set>

#include "trust/checksum_list.hpp"
#include "trust/file_digests.hpp"

namespace edhs {
namespace {

FileDigest file_under(const std::string& root, const Checksum& entry) {
    const std::string& path = entry.path;
    FileDigest file{root.empty() ? path : root + "/" + path, entry.digest.size()};
    if (!root.empty() && (path.starts_with('/') || ("/" + path + "/").find("/../") != std::string::npos)) {
        file.error = Error(ErrorKind::malformed, path + " is not a path under " + root,
                           "check the list from the folder that it was made in");
    }
    return file;
}

FileFinding finding_of(const Checksum& entry, const FileDigest& file) {
    using enum FileState;
    if (file.missing && entry.path.ends_with(' '))  // As in sha256sum, that is part of the name.
        return {entry.path, missing, "it is missing",
                Error(ErrorKind::read, file.error->what(), "its line in the list ends with a space")};
    if (file.missing) return {entry.path, missing, "it is missing", file.error};
    if (file.error) return {entry.path, unreadable, file.error->what(), file.error};
    if (entry.size && entry.size != file.size)
        return {entry.path, changed, "its size is not the one in the signed list"};
    if (entry.digest != file.digest)
        return {entry.path, changed, "its checksum is not the one in the signed list"};
    return {entry.path};
}

/// The entries that `options.only` names, and a finding for each of its names that none has.
struct Selection {
    std::vector<const Checksum*> entries;
    std::vector<FileFinding> unlisted;
};

Selection select_entries(std::span<const Checksum> entries, const ListedFilesOptions& options) {
    Selection selection;
    std::set<std::string> wanted, found;
    for (const std::string& path : options.only) wanted.insert(plain_path(path));
    for (const Checksum& entry : entries) {
        if (!wanted.empty()) {
            const std::string listed = plain_path(entry.path);
            const std::string here = options.root.empty() || listed.starts_with('/')
                                         ? listed
                                         : plain_path(options.root + "/" + listed);
            if (!wanted.contains(listed) && !wanted.contains(here)) continue;
            found.insert({listed, here});
        }
        selection.entries.push_back(&entry);
    }
    for (const std::string& path : options.only) {
        if (found.insert(plain_path(path)).second) selection.unlisted.push_back(unlisted_file(path));
    }
    return selection;
}

}  // namespace

void ignore_missing_files(std::vector<FileFinding>& findings) {
    const auto is_missing = [](const FileFinding& file) { return file.state == FileState::missing; };
    if (!std::ranges::all_of(findings, is_missing)) {
        std::erase_if(findings, is_missing);
        return;
    }
    for (FileFinding& file : findings)
        file = {file.path, FileState::missing, "it is missing, and so are all others"};
}

std::vector<FileFinding> check_listed_files(std::span<const Checksum> entries,
                                            const ListedFilesOptions& options) {
    const Selection selection = select_entries(entries, options);
    std::vector<FileDigest> files;
    files.reserve(selection.entries.size());
    for (const Checksum* entry : selection.entries) files.push_back(file_under(options.root, *entry));
    compute_digests(files, options.threads);

    std::vector<FileFinding> findings;
    findings.reserve(files.size());
    for (std::size_t i = 0; i < files.size(); ++i)
        findings.push_back(finding_of(*selection.entries[i], files[i]));
    findings.insert(findings.end(), selection.unlisted.begin(), selection.unlisted.end());
    if (options.ignore_missing) ignore_missing_files(findings);
    return findings;
}

}  // namespace edhs
