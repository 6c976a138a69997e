#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "cli/console.hpp"
#include "cli/keyring_options.hpp"
#include "cli/options.hpp"
#include "cli/signature_options.hpp"
#include "cli/signed_files.hpp"
#include "edhs/files.hpp"
#include "edhs/signature_file.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

/// `refuse_to_overwrite` for each of `outputs`, without comparing every output with every input.
void refuse_to_overwrite_any(const Texts& outputs, const Texts& inputs) {
    std::map<std::optional<FileIdentity>, Texts> by_identity;
    for (const std::string& input : inputs) by_identity[identity_of(input)].push_back(input);
    for (const std::string& output : outputs) {
        const auto identity = identity_of(output == "-" ? "/dev/stdout" : output);
        if (identity) refuse_to_overwrite(output, by_identity[identity]);
    }
}

class Sign final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "sign";
        usage.summary = "Sign files, or stdin";
        usage.details =
            "FILE gives FILE.sig, and stdin gives stdout. An OpenSSH, minisign or signify key writes that\n"
            "tool's format; any other writes a bare signature, as one line of hex. A FILE that is the old\n"
            "signature of another FILE is passed over.";
        usage.examples = {"edhs sign -k alice.key release.tar.gz",
                          "printf hello | edhs sign -k alice.key --bits 32",
                          "edhs sign -k minisign.key --suffix .minisig dist/*",
                          "edhs sign -k ~/.ssh/id_ed25519 --namespace release notes.txt"};
        usage.add({"FILE", "FILE", "Messages; stdin by default", &files_});
        key_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the signature of a single message", &output_});
        usage.add(
            {"--suffix", "TEXT", "What follows FILE in its signature's name; .sig by default", &suffix_});
        format_.describe_output(usage, Formats::all);
        domain_.describe(usage);
        usage.add({.names = "--bits",
                   .value = "T",
                   .help = "Drop T bits, a multiple of 8; 'edhs untruncate' verifies the result",
                   .target = &bits_,
                   .least = 8,
                   .most = 64});
        usage.add({"--fold", "", "With --bits: carry three of the dropped bits in R", &options_.fold});
        usage.add({"--namespace", "NAME", "sshsig: what the signature is for; file by default",
                   &options_.name_space});
        usage.add({"--trusted-comment", "TEXT", "minisign: a line to sign too; the time and name by default",
                   &options_.trusted_comment});
        usage.add({"--legacy", "", "minisign: sign the message itself, not its hash", &options_.legacy});
        usage.add({"--embedded", "", "signify: put the message after the signature", &options_.embedded});
        usage.add({"--force", "", "Write the signature even over a file that holds a key", &force_});
    }

    Exit run() override {
        check_usage();
        const std::size_t passed_over = drop_old_signatures();
        Texts inputs = key_.paths();
        inputs.insert(inputs.end(), files_.begin(), files_.end());
        Texts outputs;
        for (const std::string& path : files_) outputs.push_back(output_for(path));
        refuse_shared_stdin(inputs);
        refuse_to_overwrite_any(outputs, inputs);

        const NamedKey key = key_.load();
        const FileSigner signer(key, options_for(key));
        Exit exit = Exit::ok;
        for (std::size_t i = 0; i < files_.size(); ++i) {
            try {
                sign_file(signer, files_[i], outputs[i]);
            } catch (const Error& error) {
                report(error);
                exit = Exit::error;
            }
        }
        if (passed_over != 0)
            note("passed over " + counted(passed_over, "old signature") + " of the other files");
        return exit;
    }

private:
    void check_usage() {
        if (files_.empty()) files_ = {"-"};
        refuse_usage(output_ && files_.size() > 1, "-o takes the signature of one message",
                     "leave it out, and each FILE gives FILE.sig");
        refuse_usage(suffix_ && (output_ || files_ == Texts{"-"}),
                     "--suffix is for signatures beside their files",
                     "leave it out, or name a FILE and no -o");
        refuse_usage(options_.fold && !bits_, "--fold is for truncated signatures", "add --bits");
        if (suffix_) check_suffix(*suffix_);
    }

    [[nodiscard]] std::string output_for(const std::string& path) const {
        return output_.value_or(path == "-" ? path : path + suffix_.value_or(".sig"));
    }

    /// Removes each file that is about to be written and reads as a signature, and returns their number.
    std::size_t drop_old_signatures() {
        // A file that is dropped gets no signature, so each is decided after the one whose name it extends.
        std::vector<std::size_t> order(files_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {},
                                 [&](std::size_t i) { return files_[i].size() - files_[i].rfind('/'); });
        std::set<FileIdentity> outputs;
        std::vector<bool> dropped(files_.size());
        for (const std::size_t i : order) {
            if (files_[i] == "-") continue;
            const auto identity = identity_of(files_[i]);
            if (identity && outputs.contains(*identity)) {
                InputFile file(files_[i]);
                dropped[i] = is_signature_file(file);
            }
            const auto output = dropped[i] ? std::nullopt : identity_of(output_for(files_[i]));
            if (output) outputs.insert(*output);
        }
        Texts kept;
        for (std::size_t i = 0; i < files_.size(); ++i) {
            if (!dropped[i]) kept.push_back(std::move(files_[i]));
        }
        files_ = std::move(kept);
        return dropped.size() - files_.size();
    }

    SigningOptions options_for(const NamedKey& key) {
        SigningOptions options = options_;
        options.format = format_.format();
        if (domain_.given()) options.domain = domain_.domain(key.public_key.scheme());
        options.dropped_bits = static_cast<unsigned>(bits_.value_or(0));
        const Texts paths = key_.paths();
        const bool from_file = std::ranges::count(paths, key.name) != 0 && !descriptor_named(key.name);
        if (from_file) options.key_path = key.name;
        return options;
    }

    void sign_file(const FileSigner& signer, const std::string& path, const std::string& output) const {
        if (!force_) refuse_to_replace_key(output, "choose another name, or pass --force to replace it");
        InputFile input(path);
        OutputFile file(output);
        naming_content(input.name(),
                       [&] { signer.sign(input, path, [&](ByteView piece) { file.write(piece); }); });
        file.commit();
    }

    Texts files_;
    Text output_, suffix_;
    Number bits_;
    bool force_ = false;
    SigningOptions options_;
    SecretKeyOptions key_;
    SignatureFormatOption format_;
    DomainOptions domain_;
};

}  // namespace

std::unique_ptr<Command> make_sign() { return std::make_unique<Sign>(); }

}  // namespace edhs::cli
