// A list of checksums is parsed only once its signature holds.
#include "trust/checksums.hpp"

#include "trust/checksum_list.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {
namespace {

SignedChecksums with_entries(CheckResult signature, ByteView list, const std::string& name) {
    if (!signature.valid()) return {std::move(signature)};
    try {
        return {std::move(signature), parse_checksum_list(list)};
    } catch (const Error& error) {
        throw error.in(name);
    }
}

}  // namespace

SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature, ByteView list,
                                      std::string_view signature_path) {
    return with_entries(checker.check(signature, list, signature_path), list, "the list that it signs");
}

SignedChecksums read_signed_checksums(const SignatureChecker& checker, Message signature,
                                      const std::function<Bytes()>& detached_list,
                                      std::string_view signature_path) {
    SavedSignature saved(signature);
    if (!saved.embeds()) {
        const ByteView whole = saved.whole();
        return read_signed_checksums(checker, whole, detached_list(), signature_path);
    }
    Bytes list;
    Message(saved).feed([&](ByteView piece) {
        list.insert(list.end(), piece.begin(), piece.end());
        if (list.size() <= kChecksumListLimit) return;
        throw Error(ErrorKind::limit,
                    "the limit for a list of checksums is " + std::to_string(kChecksumListLimit) + " bytes");
    });
    return read_signed_checksums(checker, saved.header(), list, signature_path);
}

SignedChecksums read_checksums_beside(const SignatureChecker& checker, const std::string& path,
                                      const Suffixes& suffixes, std::string* signature_path) {
    const Bytes list = read_checksum_file(path);
    FileOutcome outcome = check_beside(path, suffixes, [&](InputFile& signature) {
        return checker.check(signature, list, signature.name());
    });
    if (outcome.error) throw Error(*outcome.error);
    if (signature_path != nullptr) *signature_path = outcome.signature_path;
    return with_entries(std::move(outcome.result), list, path);
}

}  // namespace edhs
