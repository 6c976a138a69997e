// Signed lists of checksums, as sha256sum and BSD's sha256 write them. See docs/signing.md.
#pragma once

#include "edhs/signature_file.hpp"

namespace edhs {

inline constexpr std::size_t kChecksumListLimit = 16 << 20;

struct Checksum {
    std::string path;
    Bytes digest;                         ///< SHA-256 or SHA-512, by its length.
    std::optional<std::uint64_t> size{};  ///< From a SIZE line.
};

/// Takes the lines that `sha256sum -c --strict`, `sha512sum -c --strict` or `signify -C` take, and
/// "SIZE (PATH) = N". Throws `Error` for any other that is not blank, and for a list without entries.
[[nodiscard]] std::vector<Checksum> parse_checksum_list(ByteView saved);

struct SignedChecksums {
    CheckResult signature;
    std::vector<Checksum> entries{};  ///< Empty unless the signature is valid.
};

/// Verifies a list, and parses the very bytes that were verified. `detached_list` gives the list, and is
/// called unless `signature` embeds one.
[[nodiscard]] SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature,
                                                    const std::function<Bytes()>& detached_list);
/// The same for a list that is at hand.
[[nodiscard]] SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature,
                                                    ByteView list);

/// The result of the list's signature if the file matches `entry`, and otherwise an invalid one. Throws
/// `Error` if it is no regular file, or if there is a `root` folder and the path is absolute or has "..".
[[nodiscard]] CheckResult check_listed_file(const SignedChecksums& list, const Checksum& entry,
                                            const std::string& root = {});

/// `path` without "./" and repeated slashes, by which two names in a list are compared.
[[nodiscard]] std::string plain_path(std::string_view path);

}  // namespace edhs
