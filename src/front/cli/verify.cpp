#include "cli/verify_modes.hpp"

namespace edhs::cli {
namespace {

class Verify final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "verify";
        usage.summary = "Verify the signatures of files, of a folder, or of stdin";
        usage.details =
            "Without -s, each FILE is checked against FILE.sig or FILE.minisig; one that served as\n"
            "another's signature is passed over. Any of the keys may match: repeat -p, or give allowed\n"
            "signers, authorized_keys, a JWK Set or keys in a row. An OpenSSH key takes SSH signatures, a\n"
            "minisign or signify key takes those tools' signatures, and any other key takes bare ones.";
        usage.examples = {"edhs verify -p alice.pub release.tar.gz",
                          "edhs verify -p release.pub --folder dist",
                          "edhs verify -p release.pub --check SHA256SUMS --ignore-missing",
                          "edhs verify -p allowed_signers --signer alice@example.org --json notes.txt"};
        arguments_.describe(usage);
    }

    Exit run() override {
        arguments_.check_flags();
        mode().settle(arguments_);
        arguments_.check_paths();

        Keyring keyring = arguments_.keys.load();
        const CheckOptions options = arguments_.check_options_for(keyring.leading_scheme());
        SignatureChecker checker(std::move(keyring), options);
        VerifyReport report(checker.keyring(), options.policy, style());
        mode().run(arguments_, checker, report);
        if (report.exit() == Exit::invalid && !arguments_.quiet) arguments_.domain.explain_mismatch();
        return report.exit();
    }

private:
    [[nodiscard]] const VerifyMode& mode() const {
        if (arguments_.folder) return kVerifyFolder;
        if (arguments_.check) return kVerifyChecksums;
        return arguments_.embedded ? kVerifyEmbedded : kVerifyFiles;
    }

    [[nodiscard]] VerifyReport::Style style() const {
        using Style = VerifyReport::Style;
        if (arguments_.json) return Style::json;
        if (arguments_.quiet) return Style::quiet;
        return arguments_.embedded && arguments_.output.value_or("-") == "-" ? Style::aside : Style::text;
    }

    VerifyArguments arguments_;
};

}  // namespace

std::unique_ptr<Command> make_verify() { return std::make_unique<Verify>(); }

}  // namespace edhs::cli
