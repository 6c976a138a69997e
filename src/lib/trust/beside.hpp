// Files whose signatures lie beside them, as FILE.sig or FILE.minisig.
#pragma once

#include "edhs/files.hpp"
#include "edhs/signature_file.hpp"

namespace edhs {

/// What follows a file's name in those of its signatures.
using Suffixes = std::vector<std::string>;
inline Suffixes usual_suffixes() { return {".sig", ".minisig"}; }

struct FileOutcome {
    std::string signature_path{};  ///< The one that it rests on; empty if there is none.
    CheckResult result{};
    std::optional<Error> error{};  ///< In the result's place, if the file could not be checked.
};

/// The signatures beside `path` that exist.
[[nodiscard]] std::vector<std::string> signatures_beside(const std::string& path, const Suffixes& suffixes);

using SignatureCheck = std::function<CheckResult(InputFile& signature)>;

[[nodiscard]] FileOutcome attempt_signature(const std::string& signature_path, const SignatureCheck& check);

/// Tries each signature beside `path` until one is valid, so that someone else's or an older one hides
/// nothing. If none is, the outcome is the one that tells the most.
[[nodiscard]] FileOutcome check_beside(const std::string& path, const Suffixes& suffixes,
                                       const SignatureCheck& check);

/// The same for many files, as batches; `report` is called in order. A file that served as the signature of
/// another, and has none of its own, is passed over. Returns the number of those.
std::size_t check_all_beside(SignatureChecker& checker, std::span<const std::string> paths,
                             const Suffixes& suffixes,
                             const std::function<void(const std::string& path, const FileOutcome&)>& report);

/// Runs `step`, and puts `name` before an `Error` about content. Failed reads and writes name their own
/// files.
template <class Step>
auto naming_content(const std::string& name, Step&& step) {
    try {
        return step();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::read || error.kind() == ErrorKind::write) throw;
        throw error.in(name);
    }
}

}  // namespace edhs
