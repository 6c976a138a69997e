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
    Texts signatures{};  ///< Those that exist, in the order of preference.
};

class BesideVerifier {
public:
    BesideVerifier(const Texts& suffixes, SignatureChecker& checker, VerifyReport& report)
        : suffixes_(suffixes), checker_(checker), report_(report) {}

    void run(const Texts& paths) {
        std::set<std::string> arguments;
        for (const std::string& path : paths) arguments.insert(path.substr(path.rfind('/') + 1));
        Texts may_serve;
        for (const std::string& path : paths) {
            SignedFile file = locate(path);
            if (file.signatures.empty() && extends_one_of(path, arguments)) {
                may_serve.push_back(path);
            } else {
                add(std::move(file));
            }
        }
        flush();
        if (!may_serve.empty()) pass_over(may_serve);
    }

private:
    [[nodiscard]] SignedFile locate(const std::string& path) const {
        SignedFile file{path};
        for (const std::string& suffix : suffixes_) {
            if (access((path + suffix).c_str(), F_OK) == 0) file.signatures.push_back(path + suffix);
        }
        return file;
    }

    [[nodiscard]] bool extends_one_of(const std::string& path, const std::set<std::string>& names) const {
        const std::string name = path.substr(path.rfind('/') + 1);
        return std::ranges::any_of(suffixes_, [&](const std::string& suffix) {
            return name.ends_with(suffix) && names.contains(name.substr(0, name.size() - suffix.size()));
        });
    }

    [[nodiscard]] Error no_signature(const std::string& path) const {
        std::string sought = (suffixes_.size() > 1 ? "neither " : "no ") + path + suffixes_.front();
        for (std::size_t i = 1; i < suffixes_.size(); ++i) sought += " nor " + path + suffixes_[i];
        return {ErrorKind::read, path + " has no signature: found " + sought, "name its signature with -s"};
    }

    void add(SignedFile file) {
        try {
            InputFile message(file.path);
            if (file.signatures.empty()) throw no_signature(file.path);
            InputFile signature(file.signatures.front());
            naming_content(signature.name(), [&] { checker_.add(signature, message); });
        } catch (const Error& error) {
            flush();
            if (!report_other(file, true)) conclude(file, 0, error);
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
            if (!result.valid() && result.hint.empty() && file.signatures.size() > 1) {
                result.hint =
                    file.signatures[0] + " was read; to use " + file.signatures[1] + ", name it with -s";
            }
            conclude(file, 0, result);
        }
        queued_.clear();
    }

    /// Reports on the file by its second signature, if that says more than the first, which is not ours.
    bool report_other(const SignedFile& file, bool first_is_unreadable) {
        if (file.signatures.size() < 2 || !identity_of(file.path)) return false;
        CheckResult result;
        try {
            InputFile signature(file.signatures[1]), message(file.path);
            result = checker_.check(signature, message);
        } catch (const Error&) {
            return false;
        }
        if (!result.valid() && !result.names_key && !first_is_unreadable) return false;
        conclude(file, 1, result);
        return true;
    }

    template <class Outcome>
    void conclude(const SignedFile& file, std::size_t signature, const Outcome& outcome) {
        if (signature < file.signatures.size()) served_.push_back(file.signatures[signature]);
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
};

}  // namespace

void verify_beside(const Texts& files, const Texts& suffixes, SignatureChecker& checker,
                   VerifyReport& report) {
    BesideVerifier(suffixes, checker, report).run(files);
}

}  // namespace edhs::cli
