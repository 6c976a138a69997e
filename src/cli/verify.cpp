#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/signature_options.hpp"
#include "cli/verify_report.hpp"
#include "format/checksum_list.hpp"
#include "sign/rereadable.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kVerifyMethodNames[] = {"auto", "dsm", "qsm"};
constexpr std::size_t kFilesInBatch = 128;

std::string signature_beside(const std::string& path) {
    for (const char* suffix : {".sig", ".minisig"}) {
        if (access((path + suffix).c_str(), F_OK) == 0) return path + suffix;
    }
    throw Error(path + " has no signature: found neither " + path + ".sig nor " + path + ".minisig",
                "name its signature with -s");
}

std::string other_signature_hint(const std::string& path) {
    const std::string read = path + ".sig", other = path + ".minisig";
    if (access(read.c_str(), F_OK) != 0 || access(other.c_str(), F_OK) != 0) return {};
    return read + " was read; to use " + other + ", name it with -s";
}

/// The result for one file of a list whose own signature is `signed_list`.
CheckResult check_listed_file(const Checksum& checksum, const CheckResult& signed_list) {
    const std::string path = checksum.path == "-" ? "./-" : checksum.path;
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
        throw Error(path + " is not a regular file");
    InputFile file(path);
    if (hash_with(checksum.hash, file) == checksum.digest) return signed_list;
    return {.reason = "its checksum is not the one in the signed list"};
}

class Verify final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "verify";
        usage.summary = "Verify the signatures of files, or of stdin";
        usage.details =
            "Without -s, each FILE is checked against FILE.sig, else FILE.minisig. Give -p several times to\n"
            "accept any of those keys. An OpenSSH key takes SSH signatures, a minisign or signify key takes\n"
            "those tools' signatures, and any other key takes bare ones.";
        usage.examples = {"edhs verify -p alice.pub release.tar.gz",
                          "edhs verify -p old.pub -p new.pub --json dist/*.deb",
                          "edhs verify -p release.pub --check -s SHA256.sig"};
        usage.add({"FILE", "FILE", "Messages; stdin by default", &files_});
        key_options_.describe(usage);
        signature_.describe(usage, Formats::all);
        domain_.describe(usage);
        policy_.describe(usage);
        usage.add({"--method", "NAME", "How to evaluate Ed25519; it never changes a verdict", &method_, false,
                   kVerifyMethodNames});
        usage.add(
            {"--namespace", "NAME", "sshsig: what the signature must be for; file by default", &namespace_});
        usage.add({"--embedded", "", "signify: verify the message inside the signature, then print it",
                   &embedded_});
        usage.add({"-o,--output", "FILE", "With --embedded: write the message here", &output_});
        usage.add({"--force", "", "With -o: write even over a file that holds a key", &force_});
        usage.add({"--check", "", "signify: verify a list of checksums, then its files, or just each FILE",
                   &check_});
        usage.add({"--json", "", "Print one JSON object for each file", &json_});
        usage.add({"-q,--quiet", "", "Print no verdicts; the exit status tells", &quiet_});
    }

    Exit run() override {
        check_usage();
        const std::vector<NamedKey> keys = key_options_.load_all();
        const CheckOptions options = check_options(keys);
        checker_.emplace(std::vector<KeyFile>(keys.begin(), keys.end()), options);
        using Style = VerifyReport::Style;
        const bool prints_message = embedded_ && output_.value_or("-") == "-";
        report_.emplace(keys, options.policy,
                        json_            ? Style::json
                        : quiet_         ? Style::quiet
                        : prints_message ? Style::aside
                                         : Style::text);
        if (embedded_ || check_) {
            verify_embedded(signature_.given() ? signature_.paths().front() : files_.front());
        } else {
            verify_detached();
        }
        return report_->exit();
    }

private:
    void check_usage() {
        const auto refuse = [](bool wrong, const char* cause, const char* hint) {
            if (wrong) throw Error(cause, hint);
        };
        refuse(json_ && quiet_, "--json and --quiet were both given", "give one of them");
        refuse(embedded_ && check_, "--embedded and --check were both given", "give one of them");
        refuse(output_ && !embedded_, "-o is for the message of --embedded", "leave it out");
        refuse(force_ && !output_, "--force is for -o", "leave it out");
        refuse(json_ && output_ == "-", "--json and the message cannot share stdout", "give -o a file");
        const bool carries_message = embedded_ || check_;
        if (files_.empty() && !(carries_message && signature_.given())) files_ = {"-"};
        if (carries_message) {
            refuse(signature_.is_inline(), "an embedded message cannot be given inline", "pass -s FILE");
            refuse(files_.size() > (signature_.given() ? 0U : 1U) && !(check_ && signature_.given()),
                   "--embedded and --check read one signature, which holds the message",
                   "name it alone, with -s");
        } else if (signature_.given()) {
            refuse(files_.size() > 1, "one signature was given for several files",
                   "leave it out, and each FILE is checked against FILE.sig");
        } else {
            refuse(std::count(files_.begin(), files_.end(), "-") != 0, "no signature was given for stdin",
                   "pass -s FILE or -S TEXT, or name a FILE that has a FILE.sig");
        }
        Texts inputs = signature_.paths();
        inputs.insert(inputs.end(), key_options_.paths().begin(), key_options_.paths().end());
        inputs.insert(inputs.end(), files_.begin(), files_.end());
        refuse_shared_stdin(inputs);
        refuse_to_overwrite("-", inputs);
        if (!output_) return;
        refuse_to_overwrite(*output_, inputs);
        if (!force_) refuse_to_replace_key(*output_, "choose another name, or pass --force to replace it");
    }

    CheckOptions check_options(const std::vector<NamedKey>& keys) {
        // Ed25519 comes first among schemes, so a flag is refused here only if no key has a use for it.
        Scheme scheme = Scheme::p256;
        for (const NamedKey& key : keys) scheme = std::min(scheme, key.public_key.scheme());
        const auto method = parse_name<Method>(kVerifyMethodNames, method_.value_or("auto"), "method");
        if (scheme != Scheme::ed25519 && method != Method::automatic) {
            throw Error("--method is for Ed25519, and this key is " + std::string(name(scheme)),
                        "leave it out");
        }
        return {.format = signature_.format().format(),
                .domain = domain_.given() ? std::optional(domain_.domain(scheme)) : std::nullopt,
                .name_space = namespace_,
                .policy = policy_.policy(scheme),
                .method = method};
    }

    Checker::Claim read_claim(const std::string& path) {
        const std::string name = signature_.given() ? signature_.name() : signature_beside(path);
        const Bytes text = signature_.given() ? signature_.text() : read_signature_text(name);
        return naming(name, [&] { return checker_->parse(text); });
    }

    void verify_detached() {
        std::size_t reported = 0;
        const auto flush = [&] {
            for (CheckResult& result : checker_->finish()) {
                const std::string& path = files_[reported++];
                if (!result.key && result.hint.empty() && !signature_.given())
                    result.hint = other_signature_hint(path);
                report_->add(path, result);
            }
        };
        for (std::size_t i = 0; i < files_.size(); ++i) {
            try {
                InputFile file(files_[i]);
                checker_->add(read_claim(files_[i]), file);
            } catch (const Error& error) {
                flush();
                report_->add(files_[reported++], error);
            }
            if (i + 1 - reported == kFilesInBatch) flush();
        }
        flush();
    }

    void verify_embedded(const std::string& path) {
        InputFile file(path);
        Checker::Claim claim =
            naming(file.name(), [&] { return checker_->parse(take_signify_header(file)); });
        // The message that is used must be the one that was verified, whatever happens to the file meanwhile.
        const Bytes list = check_ ? file.read_all(kChecksumListLimit, "list of checksums") : Bytes();
        Rereadable message(check_ ? Message(list) : Message(file), Rereadable::Copy::always);
        checker_->add(std::move(claim), message.from_start());
        const CheckResult result = checker_->finish().front();

        if (result.key && check_) {
            return check_files(naming(file.name(), [&] { return parse_checksum_list(list); }), result);
        }
        if (result.key && (output_ || !json_)) {
            OutputFile output(output_.value_or("-"));
            message.from_start().feed([&](ByteView piece) { output.write(piece); });
            output.commit();
        }
        report_->add(path, result);
    }

    void check_files(const std::vector<Checksum>& list, const CheckResult& signed_list) {
        std::set<std::string> wanted;
        if (signature_.given()) wanted.insert(files_.begin(), files_.end());
        std::set<std::string> unlisted = wanted;
        for (const Checksum& checksum : list) {
            if (!wanted.empty() && !wanted.contains(checksum.path)) continue;
            unlisted.erase(checksum.path);
            std::optional<CheckResult> result;
            try {
                result = check_listed_file(checksum, signed_list);
            } catch (const Error& error) {
                report_->add(checksum.path, error);
            }
            if (result) report_->add(checksum.path, *result);
        }
        for (const std::string& path : unlisted)
            report_->add(path, {.reason = "it is not in the signed list"});
    }

    Texts files_;
    Text method_, namespace_, output_;
    bool embedded_ = false;
    bool force_ = false;
    bool check_ = false;
    bool json_ = false;
    bool quiet_ = false;
    PublicKeyOptions key_options_;
    SignatureOptions signature_;
    DomainOptions domain_;
    PolicyOption policy_;
    std::optional<Checker> checker_;
    std::optional<VerifyReport> report_;
};

}  // namespace

std::unique_ptr<Command> make_verify() { return std::make_unique<Verify>(); }

}  // namespace edhs::cli
