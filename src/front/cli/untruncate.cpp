#include "cli/console.hpp"
#include "cli/keyring_options.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/search_options.hpp"
#include "cli/signature_options.hpp"
#include "edhs/files.hpp"
#include "trust/rule.hpp"

namespace edhs::cli {
namespace {

class Untruncate final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "untruncate";
        usage.summary = "Verify a truncated signature, and print the whole one";
        usage.details =
            "It searches for the dropped bits. An invalid signature costs the whole search, which --max-bits "
            "bounds. The exit status is 0 if the signature is valid, 1 if it is not, and 2 for an error.";
        usage.examples = {
            "edhs untruncate -p alice.pub -s short.sig file",
            "edhs untruncate -p alice.pub -s short.sig file --max-bits 56 --table search.table"};
        usage.add({"FILE", "FILE", "Message; stdin by default", &file_});
        keys_.describe(usage);
        signature_.describe(usage);
        usage.add({.names = "--bits",
                   .value = "T",
                   .help = "Bits that were dropped, whatever stands in them; by default the length tells",
                   .target = &bits_,
                   .most = 64});
        usage.add({.names = "--max-bits",
                   .value = "N",
                   .help = "Refuse a search for more bits than this; 48 by default",
                   .target = &max_bits_,
                   .most = 64});
        usage.add({"--fold", "", "The signature was truncated with --fold", &fold_});
        search_.describe(usage);
        threads_.describe(usage);
        policy_.describe(usage);
        domain_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the whole signature; stdout by default", &output_});
        format_.describe_output(usage);
    }

    Exit run() override {
        const std::string path = file_.value_or("-"), output = output_.value_or("-");
        Texts inputs{path};
        for (const Texts& more : {keys_.paths(), signature_.paths(), search_.paths()}) {
            inputs.insert(inputs.end(), more.begin(), more.end());
        }
        if (!signature_.given())
            throw Error(ErrorKind::bad_argument, "no signature was given", "pass -s FILE or -S TEXT");
        check_signature_paths(inputs, output);

        // Whatever can go wrong does so before a search that may take minutes.
        const TrustOptions trust = keys_.trust(signature_.format().format());
        const Keyring keys = keys_.load_bare(trust.format, "--sig-format");
        const TrustRule rule(keys, Protocol::bare, trust.format);
        const Scheme scheme = rule.truncating_scheme();
        UntruncateOptions options = search_options(scheme);
        const Bytes saved = signature_.text();
        const Bytes wire = naming(signature_.name(), [&] { return parse_wire(saved, scheme); });
        const unsigned bits = naming(signature_.name(), [&] { return dropped_bits(scheme, wire, options); });
        const bool has_p256 = rule.candidates(Scheme::p256).size() != 0;
        static_cast<void>(format_.encode(Bytes(64, 1), has_p256 ? Scheme::p256 : scheme));
        InputFile message(path);
        OutputFile whole(output);
        const SearchTable table = search_.table(scheme);

        Progress progress;
        options.table = &table;
        options.progress = [&, text = "searching for " + std::to_string(bits) + " bits"](double fraction) {
            progress.update(text, fraction);
        };
        const KeyringRecovery recovery = untruncate(keys, wire, message, options, trust);
        progress.clear();
        if (!recovery.refusal.empty()) {
            note(message.name() + ": invalid: " + recovery.refusal);
            return Exit::invalid;
        }
        if (recovery.verdict != Verdict::valid) {
            explain(message.name(), recovery.verdict, scheme, bits);
            if (!fold_ && looks_folded(scheme, wire))
                note("hint: " + hint_for(Error(ErrorKind::malformed, "").with(Remedy::add_fold)));
            return Exit::invalid;
        }
        if (rule.entries().size() > 1) note(message.name() + ": valid under " + signer_phrase(*recovery.key));
        whole.write(format_.encode(recovery.signature, recovery.key->public_key.scheme()));
        whole.commit();
        return Exit::ok;
    }

private:
    [[nodiscard]] Bytes parse_wire(ByteView saved, Scheme scheme) const {
        const std::optional<SignatureFormat> encoding = signature_.format().format();
        if (is_der_signature(saved, encoding))
            throw Error(ErrorKind::malformed, "a DER signature is never a truncated one",
                        "check it with 'edhs verify'");
        return parse_signature(saved, scheme, {encoding, true});
    }

    UntruncateOptions search_options(Scheme scheme) {
        UntruncateOptions options{.fold = fold_,
                                  .domain = domain_.domain(scheme),
                                  .policy = policy_.policy(scheme),
                                  .threads = threads_.threads()};
        if (bits_) options.bits = static_cast<unsigned>(*bits_);
        if (max_bits_) options.max_bits = static_cast<unsigned>(*max_bits_);
        check_truncation(scheme, options.bits.value_or(0), fold_);
        return options;
    }

    static void explain(const std::string& name, Verdict verdict, Scheme scheme, unsigned bits) {
        const bool searched = verdict == Verdict::mismatch && bits != 0;
        note(name + ": invalid: " + std::string(edhs::describe(verdict)) +
             (searched ? ", whatever its last " + std::to_string(bits) + " bits are" : ""));
        if (bits != 0) return;
        note("hint: no byte is missing from the signature; if its last bits were only cleared, pass --bits");
        if (scheme == Scheme::p256) note("hint: one that was never truncated is for `edhs verify`");
    }

    Text file_, output_;
    Number bits_, max_bits_;
    bool fold_ = false;
    KeyringOptions keys_;
    SignatureOptions signature_;
    SearchOptions search_;
    ThreadsOption threads_;
    PolicyOption policy_;
    DomainOptions domain_;
    SignatureFormatOption format_;
};

}  // namespace

std::unique_ptr<Command> make_untruncate() { return std::make_unique<Untruncate>(); }

}  // namespace edhs::cli
