#include "cli/verify_beside.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "cli/console.hpp"
#include "cli/signed_files.hpp"
#include "edhs/files.hpp"

namespace edhs::cli {
namespace {

struct SignedFile {
    std::string path;
    std::string signature{};  ///< Empty if it has none.
};

class BesideVerifier {
public:
    BesideVerifier(const Texts& suffixes, SignatureChecker& checker, VerifyReport& report)
        : suffixes_(suffixes), checker_(checker), report_(report) {}

    void run(const Texts& paths) {
        Texts may_serve;
        for (const std::string& path : paths) {
            SignedFile file{path, find_signature(path)};
            if (file.signature.empty() && extends_one_of(paths, path)) {
                may_serve.push_back(path);
            } else {
                add(std::move(file));
            }
        }
        flush();
        if (!may_serve.empty()) pass_over(may_serve);
    }

private:
    /// Whether `path` is named like the signature of one of `paths`, in whichever folder.
    bool extends_one_of(const Texts& paths, std::string_view path) {
        const auto name_of = [](std::string_view whole) { return whole.substr(whole.rfind('/') + 1); };
        if (names_.empty()) std::ranges::transform(paths, std::inserter(names_, names_.end()), name_of);
        return std::ranges::any_of(suffixes_, [&](const std::string& suffix) {
            return path.ends_with(suffix) &&
                   names_.contains(name_of(path.substr(0, path.size() - suffix.size())));
        });
    }

    /// The first that exists, but for the one that was `tried`.
    [[nodiscard]] std::string find_signature(const std::string& path, const std::string& tried = {}) const {
        for (const std::string& suffix : suffixes_) {
            std::string name = path + suffix;
            if (name != tried && access(name.c_str(), F_OK) == 0) return name;
        }
        return {};
    }

    [[nodiscard]] Error no_signature(const std::string& path) const {
        std::string sought = (suffixes_.size() > 1 ? "neither " : "no ") + path + suffixes_.front();
        for (std::size_t i = 1; i < suffixes_.size(); ++i) sought += " nor " + path + suffixes_[i];
        return {ErrorKind::read, path + " has no signature: found " + sought, "name its signature with -s"};
    }

    void add(SignedFile file) {
        try {
            InputFile message(file.path);
            if (file.signature.empty()) throw no_signature(file.path);
            InputFile signature(file.signature);
            naming_content(signature.name(), [&] { checker_.add(signature, message, signature.name()); });
        } catch (const Error& error) {
            flush();
            if (!report_other(file, true)) conclude(file, error);
            return;
        }
        queued_.push_back(std::move(file));
        if (checker_.is_full()) flush();
    }

    void flush() {
        std::vector<CheckResult> results = checker_.finish();
        for (std::size_t i = 0; i < results.size(); ++i) {
            const SignedFile& file = queued_[i];
            CheckResult& result = results[i];
            if (!result.valid() && !result.names_key && report_other(file, false)) continue;
            const std::string other = result.valid() ? "" : find_signature(file.path, file.signature);
            if (!other.empty() && result.hint.empty()) {
                result.hint = file.signature + " was read; to use " + other + ", name it with -s";
            }
            conclude(file, result);
        }
        queued_.clear();
    }

    /// Reports on the file by its second signature, if that says more than the first, which is not ours.
    bool report_other(const SignedFile& file, bool first_is_unreadable) {
        const SignedFile other{file.path, find_signature(file.path, file.signature)};
        if (other.signature.empty() || !identity_of(file.path)) return false;
        CheckResult result;
        try {
            InputFile signature(other.signature), message(file.path);
            result = checker_.check(signature, message, signature.name());
        } catch (const Error&) {
            return false;
        }
        if (!result.valid() && !result.names_key && !first_is_unreadable) return false;
        conclude(other, result);
        return true;
    }

    template <class Outcome>
    void conclude(const SignedFile& file, const Outcome& outcome) {
        served_.push_back(file.signature);
        report_.add(file.path, outcome);
    }

    void pass_over(const Texts& paths) {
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
        if (count != 0) note("passed over " + counted(count, "signature") + " of the other files");
    }

    const Texts& suffixes_;
    SignatureChecker& checker_;
    VerifyReport& report_;
    std::vector<SignedFile> queued_;
    Texts served_;
    std::set<std::string_view> names_;  // Of the arguments, once they are needed.
};

}  // namespace

void verify_beside(const Texts& files, const Texts& suffixes, SignatureChecker& checker,
                   VerifyReport& report) {
    BesideVerifier(suffixes, checker, report).run(files);
}

}  // namespace edhs::cli
