#include "trust/beside.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "system/file_identity.hpp"

namespace edhs {
namespace {

Error no_signature_beside(const std::string& path, const Suffixes& suffixes) {
    std::string sought = (suffixes.size() > 1 ? "neither " : "no ") + path + suffixes.front();
    for (std::size_t i = 1; i < suffixes.size(); ++i) sought += " nor " + path + suffixes[i];
    return Error(ErrorKind::read, path + " has no signature: found " + sought).with(Remedy::name_signature);
}

/// How much an outcome tells, from least to most.
enum class Telling : std::uint8_t { unreadable, by_no_named_key, uncheckable, by_our_key, valid };

Telling telling(const FileOutcome& outcome) {
    if (outcome.error)
        return outcome.error->kind() == ErrorKind::unsupported ? Telling::uncheckable : Telling::unreadable;
    if (outcome.result.valid()) return Telling::valid;
    return outcome.result.names_key ? Telling::by_our_key : Telling::by_no_named_key;
}

/// `best` is the outcome of the first of `signatures`.
FileOutcome try_the_others(FileOutcome best, std::span<const std::string> signatures,
                           const SignatureCheck& check) {
    for (const std::string& signature : signatures.subspan(1)) {
        if (telling(best) == Telling::valid) break;
        FileOutcome other = attempt_signature(signature, check);
        if (telling(other) > telling(best)) std::swap(best, other);
        if (!best.result.hint.empty()) continue;
        if (!best.result.valid()) {
            best.result.hint =
                "that is by " + best.signature_path + "; " + other.signature_path + " was tried too";
        } else if (telling(other) == Telling::by_our_key) {
            best.result.hint = "that is by " + best.signature_path + "; " + other.signature_path +
                               " is not valid, and may be left from before";
        }
    }
    return best;
}

class BesideChecker {
public:
    using Report = std::function<void(const std::string&, const FileOutcome&)>;

    BesideChecker(SignatureChecker& checker, const Suffixes& suffixes, const Report& report)
        : checker_(checker), suffixes_(suffixes), report_(report) {}

    std::size_t run(std::span<const std::string> paths) {
        std::vector<std::string> may_serve;
        for (const std::string& path : paths) {
            SignedFile file{path, signatures_beside(path, suffixes_)};
            if (file.signatures.empty() && extends_one_of(paths, path)) {
                may_serve.push_back(path);
            } else {
                add(std::move(file));
            }
        }
        flush();
        return may_serve.empty() ? 0 : pass_over(may_serve);
    }

private:
    struct SignedFile {
        std::string path;
        std::vector<std::string> signatures{};
    };

    /// Whether `path` is named like the signature of one of `paths`, in whichever folder.
    bool extends_one_of(std::span<const std::string> paths, std::string_view path) {
        const auto name_of = [](std::string_view whole) { return whole.substr(whole.rfind('/') + 1); };
        if (names_.empty()) std::ranges::transform(paths, std::inserter(names_, names_.end()), name_of);
        return std::ranges::any_of(suffixes_, [&](const std::string& suffix) {
            return path.ends_with(suffix) &&
                   names_.contains(name_of(path.substr(0, path.size() - suffix.size())));
        });
    }

    /// Only a file's first signature joins the batch.
    void add(SignedFile file) {
        const std::string first = file.signatures.empty() ? "" : file.signatures.front();
        try {
            InputFile message(file.path);
            if (first.empty()) throw no_signature_beside(file.path, suffixes_);
            InputFile signature(first);
            naming_content(first, [&] { checker_.add(signature, message, first); });
        } catch (const Error& error) {
            flush();
            return conclude(file, {.signature_path = first, .error = error});
        }
        queued_.push_back(std::move(file));
        if (checker_.is_full()) flush();
    }

    void flush() {
        std::vector<CheckResult> results = checker_.finish();
        for (std::size_t i = 0; i < results.size(); ++i)
            conclude(queued_[i], {queued_[i].signatures.front(), std::move(results[i])});
        queued_.clear();
    }

    void conclude(const SignedFile& file, FileOutcome outcome) {
        if (file.signatures.size() > 1 && identity_of(file.path)) {  // A pipe cannot be read again.
            outcome = try_the_others(std::move(outcome), file.signatures, [&](InputFile& signature) {
                InputFile message(file.path);
                return checker_.check(signature, message, signature.name());
            });
        }
        served_.push_back(outcome.signature_path);
        report_(file.path, outcome);
    }

    std::size_t pass_over(std::span<const std::string> paths) {
        std::set<std::optional<FileIdentity>> served;
        for (const std::string& path : served_) served.insert(identity_of(path));
        served.erase(std::nullopt);
        std::size_t count = 0;
        for (const std::string& path : paths) {
            if (served.contains(identity_of(path))) {
                ++count;
            } else {
                add({path});
            }
        }
        return count;
    }

    SignatureChecker& checker_;
    const Suffixes& suffixes_;
    const Report& report_;
    std::vector<SignedFile> queued_;
    std::vector<std::string> served_;
    std::set<std::string_view> names_;  // Of the arguments, once they are needed.
};

}  // namespace

std::vector<std::string> signatures_beside(const std::string& path, const Suffixes& suffixes) {
    std::vector<std::string> found;
    for (const std::string& suffix : suffixes) {
        if (access((path + suffix).c_str(), F_OK) == 0) found.push_back(path + suffix);
    }
    return found;
}

FileOutcome attempt_signature(const std::string& signature_path, const SignatureCheck& check) {
    try {
        InputFile signature(signature_path);
        return {signature_path, naming_content(signature_path, [&] { return check(signature); })};
    } catch (const Error& error) {
        return {.signature_path = signature_path, .error = error};
    }
}

FileOutcome check_beside(const std::string& path, const Suffixes& suffixes, const SignatureCheck& check) {
    const std::vector<std::string> signatures = signatures_beside(path, suffixes);
    if (signatures.empty()) return {.error = no_signature_beside(path, suffixes)};
    return try_the_others(attempt_signature(signatures.front(), check), signatures, check);
}

std::size_t check_all_beside(SignatureChecker& checker, std::span<const std::string> paths,
                             const Suffixes& suffixes,
                             const std::function<void(const std::string&, const FileOutcome&)>& report) {
    return BesideChecker(checker, suffixes, report).run(paths);
}

}  // namespace edhs
