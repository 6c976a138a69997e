// A folder under one signature: its list names every file in it, and nothing else may be there.
#include <algorithm>

#include "format/openpgp.hpp"
#include "system/file_identity.hpp"
#include "system/folder_tree.hpp"
#include "system/paths.hpp"
#include "trust/checksum_list.hpp"
#include "trust/checksums.hpp"
#include "trust/file_digests.hpp"
#include "trust/listed_files.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {
namespace {

/// As SHA256SUMS.sig or SHA256SUMS.bob.minisig. Under any other ending, a signature's comment might be run.
bool is_named_as_signature(std::string_view path) {
    return path.starts_with(std::string(kFolderListName) + ".") && path.find('/') == path.npos &&
           (path.ends_with(".sig") || path.ends_with(".minisig") || path.ends_with(".asc"));
}

class Folder {
public:
    explicit Folder(const std::string& path) : prefix_(path.ends_with('/') ? path : path + "/") {
        if (path.empty()) throw Error(ErrorKind::bad_argument, "the folder's name is empty", "name a folder");
        entries_ = walk_folder(path);
    }

    [[nodiscard]] const std::vector<FolderEntry>& entries() const { return entries_; }
    [[nodiscard]] std::string path_of(std::string_view name) const { return prefix_ + std::string(name); }
    [[nodiscard]] std::string list_path() const { return path_of(kFolderListName); }

    [[nodiscard]] const FolderEntry* find(std::string_view name) const {
        const auto entry = std::ranges::lower_bound(entries_, name, {}, &FolderEntry::path);
        return entry != entries_.end() && entry->path == name ? &*entry : nullptr;
    }

    /// Whether `entry` is named like a signature of the list, and is nothing else. No list holds such a file.
    [[nodiscard]] bool signs_list(const FolderEntry& entry) const {
        if (!is_named_as_signature(entry.path) || !entry.flaw.empty()) return false;
        InputFile file(path_of(entry.path));
        if (file.size() > kSignatureTextLimit) return false;
        const Bytes text = file.read_all(kSignatureTextLimit, "signature");
        return is_detached_openpgp_signature(text) ||
               (is_signature_file(text) && !SavedSignature(text).embeds());
    }

private:
    std::string prefix_;
    std::vector<FolderEntry> entries_;
};

/// The text of the list, with the files' digests.
std::string folder_list(const Folder& folder, std::span<const FolderEntry* const> entries, unsigned threads) {
    std::vector<FileDigest> files;
    std::size_t size = 0;
    for (const FolderEntry* entry : entries) {
        files.push_back({folder.path_of(entry->path)});
        size += checksum_line(entry->path, std::array<std::uint8_t, 32>()).size();
    }
    if (size > kChecksumListLimit) {
        throw Error(
            ErrorKind::limit,
            folder.list_path() + " would pass the limit of " + std::to_string(kChecksumListLimit) + " bytes",
            "sign the subfolders one by one, or an archive");
    }
    compute_digests(files, threads);
    std::string list;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (files[i].error) throw Error(*files[i].error);
        list += checksum_line(entries[i]->path, files[i].digest);
    }
    return list;
}

SignedChecksums read_folder_list(const SignatureChecker& checker, const Folder& folder,
                                 std::string& signature_path) {
    for (const char* suffix : {"", ".sig", ".minisig"}) {  // To open a pipe would be to wait for ever.
        const FolderEntry* entry = folder.find(std::string(kFolderListName) + suffix);
        if (entry != nullptr && !identity_of(folder.path_of(entry->path)))
            throw Error(ErrorKind::read, folder.path_of(entry->path) + " is not a regular file");
    }
    if (signature_path.empty())
        return read_checksums_beside(checker, folder.list_path(), usual_suffixes(), &signature_path);
    const Bytes list = read_checksum_file(folder.list_path());
    InputFile signature(signature_path);
    return naming_content(signature.name(),
                          [&] { return read_signed_checksums(checker, signature, list, signature_path); });
}

}  // namespace

SignedFolder sign_folder(const FileSigner& signer, const std::string& path,
                         const SignFolderOptions& options) {
    const Folder folder(path);
    const std::string signature_name =
        std::string(kFolderListName) + (options.suffix.empty() ? signer.suffix() : options.suffix);
    const auto is_written = [&](const std::string& name) {
        return name == kFolderListName || name == signature_name;
    };
    SignedFolder result{folder.path_of(signature_name)};
    if (!options.force) signer.check_replaceable(result.signature_path);

    std::vector<const FolderEntry*> listed;
    for (const FolderEntry& entry : folder.entries()) {
        const std::string flaw = is_written(entry.target) ? "it is a link to " + entry.target : entry.flaw;
        if (!flaw.empty()) {
            throw Error(ErrorKind::unsupported, folder.path_of(entry.path) + " cannot be signed: " + flaw,
                        "remove it, or put a copy of the file in its place");
        }
        if (is_written(entry.path)) continue;
        if (folder.signs_list(entry)) {
            result.other_signatures.push_back(folder.path_of(entry.path));
        } else {
            listed.push_back(&entry);
        }
    }
    if (listed.empty())
        throw Error(ErrorKind::bad_argument, path + " has no files to sign", "check its name");
    if (!result.other_signatures.empty() && !is_named_as_signature(signature_name)) {
        throw Error(ErrorKind::bad_argument,
                    "whoever verifies " + result.other_signatures.front() + " would take " + signature_name +
                        " for a planted file",
                    "end the suffix in .sig, as in .bob.sig");
    }
    result.files = listed.size();

    // A link in the place of either would lead to a file that is listed.
    OutputFile list_file(folder.list_path(), {.follow_links = false});
    OutputFile signature_file(result.signature_path, {.follow_links = false});
    const std::string list = folder_list(folder, listed, options.threads);
    list_file.write(bytes_of(list));
    signature_file.write(signer.sign(bytes_of(list), folder.list_path()));
    list_file.commit();
    signature_file.commit();
    return result;
}

bool FolderResult::valid() const noexcept {
    const auto is_unchanged = [](const FileFinding& file) { return file.state == FileState::unchanged; };
    return signature.valid() && std::ranges::all_of(files, is_unchanged);
}

FolderResult verify_folder(const SignatureChecker& checker, const std::string& path,
                           const VerifyFolderOptions& options) {
    const Folder folder(path);
    std::string signature_path = options.signature_path;
    SignedChecksums list = read_folder_list(checker, folder, signature_path);
    FolderResult result{std::move(list.signature)};
    if (!result.signature.valid()) return result;

    // Only what the walk has found is opened, so no entry leads out of the folder.
    std::vector<Checksum> present;
    std::vector<FileFinding> findings;
    std::vector<bool> is_listed(folder.entries().size());
    for (Checksum& checksum : list.entries) {
        const FolderEntry* entry = folder.find(plain_path(checksum.path));
        if (entry != nullptr) is_listed[static_cast<std::size_t>(entry - folder.entries().data())] = true;
        if (entry == nullptr) {
            findings.push_back({checksum.path, FileState::missing, "it is missing"});
        } else if (!entry->flaw.empty()) {
            findings.push_back({checksum.path, FileState::changed, entry->flaw});
        } else {
            present.push_back(std::move(checksum));
        }
    }
    result.files = check_listed_files(present, {.root = path, .threads = options.threads});
    result.files.insert(result.files.end(), findings.begin(), findings.end());
    if (options.ignore_missing) ignore_missing_files(result.files);

    for (std::size_t i = 0; i < is_listed.size(); ++i) {
        const FolderEntry& entry = folder.entries()[i];
        if (is_listed[i] || entry.path == kFolderListName) continue;
        if (is_same_entry(folder.path_of(entry.path), signature_path)) continue;
        if (folder.signs_list(entry)) {
            result.other_signatures.push_back(folder.path_of(entry.path));
        } else {
            result.files.push_back(unlisted_file(entry.path));
        }
    }
    std::ranges::stable_sort(result.files, {}, &FileFinding::path);
    return result;
}

}  // namespace edhs
