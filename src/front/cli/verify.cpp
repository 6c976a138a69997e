#include <algorithm>
#include <set>
#include <utility>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/signature_options.hpp"
#include "cli/signed_files.hpp"
#include "cli/verify_beside.hpp"
#include "edhs/checksums.hpp"
#include "edhs/files.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kVerifyMethodNames[] = {"auto", "dsm", "qsm"};

class Verify final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "verify";
        usage.summary = "Verify the signatures of files, or of stdin";
        usage.details =
            "Without -s, each FILE is checked against FILE.sig, else FILE.minisig; one that served as\n"
            "another's signature is passed over. Any of the keys may match: repeat -p, or give allowed\n"
            "signers, authorized_keys, a JWK Set or PEM keys in a row. An OpenSSH key takes SSH signatures, "
            "a\n"
            "minisign or signify key takes those tools' signatures, and any other key takes bare ones.";
        usage.examples = {"edhs verify -p alice.pub release.tar.gz",
                          "edhs verify -p old.pub -p new.pub --json dist/*",
                          "edhs verify -p allowed_signers --signer alice@example.org notes.txt",
                          "edhs verify -p release.pub --check -s dist/SHA256SUMS.sig --root dist"};
        usage.add({"FILE", "FILE", "Messages; stdin by default", &files_});
        keys_.describe(usage);
        signature_.describe(usage, Formats::all);
        usage.add({"--suffix", "TEXT", "Check each FILE against FILE and TEXT alone", &suffix_});
        domain_.describe(usage);
        policy_.describe(usage);
        usage.add({"--method", "NAME", "How to evaluate Ed25519; it never changes a verdict", &method_, false,
                   kVerifyMethodNames});
        usage.add(
            {"--namespace", "NAME", "sshsig: what the signature must be for; file by default", &namespace_});
        usage.add({"--no-legacy", "", "minisign: take only prehashed signatures, as minisign -H does",
                   &no_legacy_});
        usage.add({"--embedded", "", "signify: verify the message inside the signature, then print it",
                   &embedded_});
        usage.add({"-o,--output", "FILE", "With --embedded: write the message here", &output_});
        usage.add({"--force", "", "With -o: write even over a file that holds a key", &force_});
        usage.add({"--check", "", "Verify a list of checksums, then its files, or just each FILE", &check_});
        usage.add({"--list", "FILE",
                   "With --check: the list; the signature's name less its extension by default", &list_});
        usage.add({"--root", "DIR", "With --check: where the listed files are", &root_});
        usage.add({"--json", "", "Print one JSON object for each file", &json_});
        usage.add({"-q,--quiet", "", "Print no verdicts; the exit status tells", &quiet_});
    }

    Exit run() override {
        check_flags();
        settle_inputs();
        Keyring keyring = keys_.load();
        const CheckOptions options = options_for(keyring.leading_scheme());
        SignatureChecker checker(std::move(keyring), options);
        VerifyReport report(checker.keyring(), options.policy, style());
        if (check_) {
            verify_checksums(checker, report);
        } else if (embedded_) {
            verify_embedded(checker, report);
        } else if (signature_.given()) {
            verify_one(checker, report);
        } else {
            verify_beside(files_, suffix_ ? Texts{*suffix_} : Texts{".sig", ".minisig"}, checker, report);
        }
        return report.exit();
    }

private:
    void check_flags() const {
        refuse_usage(json_ && quiet_, "--json and --quiet were both given", "give one of them");
        refuse_usage(embedded_ && check_, "--embedded and --check were both given", "give one of them");
        refuse_usage(output_ && !embedded_, "-o is for the message of --embedded", "leave it out");
        refuse_usage(force_ && !output_, "--force is for -o", "leave it out");
        refuse_usage(json_ && output_ == "-", "--json and the message cannot share stdout", "give -o a file");
        refuse_usage((list_ || root_) && !check_, "--list and --root are for --check",
                     "add it, or leave them out");
        refuse_usage(root_ == "", "the name of --root is empty", "check the variable that it came from");
        refuse_usage(suffix_ && (signature_.given() || embedded_ || check_),
                     "--suffix is for signatures beside their files", "leave it out");
        refuse_usage(signature_.is_inline() && (embedded_ || (check_ && !list_)),
                     "an embedded message cannot be given inline", "pass -s FILE");
        if (signature_.given()) signature_.require_one();
        if (suffix_) check_suffix(*suffix_);
    }

    void settle_inputs() {
        if ((embedded_ || check_) && !signature_.given() && files_.size() <= 1) {
            signature_.name_file(files_.empty() ? "-" : files_.front());
            files_.clear();
        }
        if (embedded_ || check_) {
            refuse_usage(!files_.empty() && !(check_ && signature_.given()),
                         "--embedded and --check read one signature", "name it with -s");
        } else {
            if (files_.empty()) files_ = {"-"};
            refuse_usage(signature_.given() && files_.size() > 1, "one signature was given for several files",
                         "leave it out, and each FILE is checked against FILE.sig");
            refuse_usage(!signature_.given() && std::ranges::count(files_, "-") != 0,
                         "no signature was given for stdin",
                         "pass -s FILE or -S TEXT, or name a FILE that has a FILE.sig");
        }
        Texts inputs = signature_.paths();
        for (const std::string& path : keys_.paths()) inputs.push_back(path);
        inputs.insert(inputs.end(), files_.begin(), files_.end());
        if (list_) inputs.push_back(*list_);
        refuse_shared_stdin(inputs);
        refuse_to_overwrite("-", inputs);
        if (!output_) return;
        refuse_to_overwrite(*output_, inputs);
        if (!force_) refuse_to_replace_key(*output_, "choose another name, or pass --force to replace it");
    }

    CheckOptions options_for(Scheme scheme) {
        const auto method = parse_name<Method>(kVerifyMethodNames, method_.value_or("auto"), "method");
        naming("--method", [&] { check_options(scheme, {.method = method}); });
        return {.format = signature_.format().format(),
                .domain = domain_.given() ? std::optional(domain_.domain(scheme)) : std::nullopt,
                .name_space = namespace_,
                .refuse_legacy = no_legacy_,
                .policy = policy_.policy(scheme),
                .method = method,
                .at = keys_.at()};
    }

    [[nodiscard]] VerifyReport::Style style() const {
        using Style = VerifyReport::Style;
        if (json_ || quiet_) return json_ ? Style::json : Style::quiet;
        return embedded_ && output_.value_or("-") == "-" ? Style::aside : Style::text;
    }

    /// Runs `step` on the signature that was given, which may be too long to hold.
    template <class Step>
    auto with_signature(Step step) const {
        std::optional<InputFile> file;
        const Bytes text = signature_.is_inline() ? signature_.text() : Bytes();
        const Message signature =
            signature_.is_inline() ? Message(text) : file.emplace(signature_.paths().front());
        return naming_content(signature_.name(), [&] { return step(signature); });
    }

    void verify_one(const SignatureChecker& checker, VerifyReport& report) const {
        CheckResult result;
        try {
            InputFile message(files_.front());
            result = with_signature(
                [&](Message signature) { return checker.check(signature, message, signature_.name()); });
        } catch (const Error& error) {
            return report.add(files_.front(), error);
        }
        report.add(files_.front(), result);
    }

    void verify_embedded(const SignatureChecker& checker, VerifyReport& report) const {
        std::optional<OutputFile> output;
        const Sink write = [&](ByteView piece) {
            if (!output && (output_ || !json_)) output.emplace(output_.value_or("-"));
            if (output) output->write(piece);
        };
        const CheckResult result =
            with_signature([&](Message signature) { return checker.open_embedded(signature, write); });
        if (result.valid()) write({});  // An empty message makes a file too.
        if (output) output->commit();
        report.add(signature_.paths().front(), result);
    }

    [[nodiscard]] std::string list_beside_signature() const {
        const std::string path = signature_.paths().front();
        const std::size_t dot = path.rfind('.'), start = path.rfind('/') + 1;
        if (dot != std::string::npos && dot > start) return path.substr(0, dot);
        throw Error(ErrorKind::bad_argument, "the signature is detached, or the list that it embeds is empty",
                    "name the list with --list FILE");
    }

    void verify_checksums(const SignatureChecker& checker, VerifyReport& report) const {
        std::string source = signature_.is_inline() ? "" : signature_.paths().front();
        const auto read_list = [&] {
            source = list_ ? *list_ : list_beside_signature();
            return hinting(ErrorKind::read, "name the list with --list FILE", [&] {
                return InputFile(source).read_all(kChecksumListLimit, "list of checksums");
            });
        };
        SignedChecksums list = with_signature([&](Message signature) {
            return list_ ? read_signed_checksums(checker, signature, read_list())
                         : read_signed_checksums(checker, signature, read_list);
        });
        if (!list.signature.valid()) return report.add(source, list.signature);
        VerifyReport::warn(source, std::exchange(list.signature.warning, {}));
        check_files(list, report);
    }

    void check_files(const SignedChecksums& list, VerifyReport& report) const {
        std::set<std::string> wanted, found;
        for (const std::string& path : files_) wanted.insert(plain_path(path));
        for (const Checksum& entry : list.entries) {
            // A FILE may be named as in the list, or as from here.
            const std::string listed = plain_path(entry.path),
                              here = listed.starts_with('/') ? listed
                                                             : plain_path(root_.value_or(".") + "/" + listed);
            if (!wanted.empty() && !wanted.contains(listed) && !wanted.contains(here)) continue;
            if (!wanted.empty()) found.insert({listed, here});
            CheckResult result;
            try {
                result = check_listed_file(list, entry, root_.value_or(""));
            } catch (const Error& error) {
                report.add(entry.path, error);
                continue;
            }
            report.add(entry.path, result);
        }
        for (const std::string& path : files_) {
            if (found.insert(plain_path(path)).second)
                report.add(path, {.reason = "it is not in the signed list"});
        }
    }

    Texts files_;
    Text method_, namespace_, output_, suffix_, list_, root_;
    bool no_legacy_ = false;
    bool embedded_ = false;
    bool force_ = false;
    bool check_ = false;
    bool json_ = false;
    bool quiet_ = false;
    KeyringOptions keys_;
    SignatureOptions signature_;
    DomainOptions domain_;
    PolicyOption policy_;
};

}  // namespace

std::unique_ptr<Command> make_verify() { return std::make_unique<Verify>(); }

}  // namespace edhs::cli
