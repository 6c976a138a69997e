// Many files under one signature: a whole folder, or any list of checksums that sha256sum or BSD's sha256
// wrote. See docs/signing.md.
#pragma once

#include "edhs/signature_file.hpp"

namespace edhs {

inline constexpr std::size_t kChecksumListLimit = 128 << 20;

struct Checksum {
    std::string path;
    Bytes digest;                         ///< SHA-256 or SHA-512, by its length.
    std::optional<std::uint64_t> size{};  ///< From a SIZE line.
};

/// Takes the lines that `sha256sum -c --strict`, `sha512sum -c --strict` or `signify -C` take, those that
/// `openssl dgst` writes, and "SIZE (PATH) = N". Throws `Error` for any other that is not blank, and for a
/// list without entries.
[[nodiscard]] std::vector<Checksum> parse_checksum_list(ByteView saved);

struct SignedChecksums {
    CheckResult signature;
    std::vector<Checksum> entries{};  ///< Empty unless the signature is valid.
};

/// Verifies a list, and parses the very bytes that were verified. `detached_list` gives the list, and is
/// called unless `signature` embeds one. `signature_path` is as for `SignatureChecker::check`.
[[nodiscard]] SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature,
                                                    const std::function<Bytes()>& detached_list,
                                                    std::string_view signature_path = {});
/// The same for a list that is at hand.
[[nodiscard]] SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature,
                                                    ByteView list, std::string_view signature_path = {});

enum class FileState : std::uint8_t { unchanged, changed, missing, unlisted, unreadable };

/// How one file stands to a signed list.
struct FileFinding {
    std::string path;  ///< As the list has it, or would.
    FileState state = FileState::unchanged;
    std::string reason{};          ///< For people; empty if it is unchanged.
    std::optional<Error> error{};  ///< If it could not be checked.
};

struct ListedFilesOptions {
    std::string root{};               ///< Where the files are. Then no path may be absolute or have "..".
    std::vector<std::string> only{};  ///< Check just these, named as in the list or as from here.
    /// Pass over files that are not there, unless none is there.
    bool ignore_missing = false;
    unsigned threads = 0;  ///< 0 for all cores.
};

/// In the list's order. A file that is missing has an `error`.
[[nodiscard]] std::vector<FileFinding> check_listed_files(std::span<const Checksum> entries,
                                                          const ListedFilesOptions& options = {});

/// The name of a folder's list, which is in the folder itself.
inline constexpr std::string_view kFolderListName = "SHA256SUMS";

struct SignFolderOptions {
    std::string suffix{};  ///< Of the signature's name; by default `FileSigner::suffix`.
    bool force = false;    ///< Replace a signature that `FileSigner::check_replaceable` would not.
    unsigned threads = 0;  ///< 0 for all cores.
};

struct SignedFolder {
    std::string signature_path;
    std::size_t files = 0;
    std::vector<std::string> other_signatures{};  ///< Of the list. They were neither listed nor checked.
};

/// Lists every file under `folder` as sha256sum would, sorted by the bytes of its path, and signs the list. A
/// link to a file in the folder counts as that file. Throws `Error`, and writes nothing, for any other link,
/// for a device, pipe or socket, and for a folder without files.
SignedFolder sign_folder(const FileSigner& signer, const std::string& folder,
                         const SignFolderOptions& options = {});

struct VerifyFolderOptions {
    std::string signature_path{};  ///< By default the list's, with .sig or .minisig.
    bool ignore_missing = false;   ///< As in `ListedFilesOptions`.
    unsigned threads = 0;          ///< 0 for all cores.
};

struct FolderResult {
    CheckResult signature;
    std::vector<FileFinding> files{};             ///< Sorted by path. Empty unless the signature is valid.
    std::vector<std::string> other_signatures{};  ///< As in `SignedFolder`.

    /// Whether the folder holds exactly what was signed.
    [[nodiscard]] bool valid() const noexcept;
};

/// Throws `Error` if the folder, its list or the signature cannot be read.
[[nodiscard]] FolderResult verify_folder(const SignatureChecker& checker, const std::string& folder,
                                         const VerifyFolderOptions& options = {});

}  // namespace edhs
