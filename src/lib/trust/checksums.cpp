#include "edhs/checksums.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "edhs/files.hpp"
#include "hash/sha2.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {
namespace {

std::string path_under(const std::string& root, const std::string& path) {
    if (root.empty()) return path == "-" ? "./-" : path;
    if (!path.starts_with('/') && ("/" + path + "/").find("/../") == std::string::npos)
        return root + "/" + path;
    throw Error(ErrorKind::malformed, path + " is not a path under " + root,
                "check the list from the folder that it was made in");
}

template <class Hash>
bool has_digest(Message message, ByteView digest) {
    return std::ranges::equal(Hash::of(message), digest);
}

}  // namespace

SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature, ByteView list) {
    SignedChecksums checked{checker.check(signature, list)};
    try {
        if (checked.signature.valid()) checked.entries = parse_checksum_list(list);
    } catch (const Error& error) {
        throw error.in("the list that it signs");
    }
    return checked;
}

SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature,
                                      const std::function<Bytes()>& detached_list) {
    SavedSignature saved(signature);
    if (!saved.embeds()) {
        const ByteView whole = saved.whole();
        return read_signed_checksums(checker, whole, detached_list());
    }
    Bytes list;
    Message(saved).feed([&](ByteView piece) {
        list.insert(list.end(), piece.begin(), piece.end());
        if (list.size() <= kChecksumListLimit) return;
        throw Error(ErrorKind::limit,
                    "the limit for a list of checksums is " + std::to_string(kChecksumListLimit) + " bytes");
    });
    return read_signed_checksums(checker, saved.header(), list);
}

CheckResult check_listed_file(const SignedChecksums& list, const Checksum& entry, const std::string& root) {
    const std::string path = path_under(root, entry.path);
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
        throw Error(ErrorKind::read, path + " is not a regular file");
    }
    InputFile file(path);
    if (entry.size && file.size() != entry.size)
        return {.reason = "its size is not the one in the signed list"};
    const bool matches = entry.digest.size() == 32 ? has_digest<Sha256>(file, entry.digest)
                                                   : has_digest<Sha512>(file, entry.digest);
    return matches ? list.signature : CheckResult{.reason = "its checksum is not the one in the signed list"};
}

}  // namespace edhs
