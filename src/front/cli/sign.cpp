#include <unistd.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "cli/console.hpp"
#include "cli/keyring_options.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/signature_options.hpp"
#include "edhs/checksums.hpp"
#include "system/descriptors.hpp"
#include "system/file_identity.hpp"
#include "trust/beside.hpp"

namespace edhs::cli {
namespace {

/// `refuse_to_overwrite` for each of `outputs`, without comparing every output with every input.
void refuse_to_overwrite_any(const Texts& outputs, const Texts& inputs) {
    std::map<std::optional<FileIdentity>, Texts> by_identity;
    for (const std::string& input : inputs) by_identity[identity_of(input)].push_back(input);
    for (const std::string& output : outputs) {
        const auto identity = identity_of(output, STDOUT_FILENO);
        if (identity) refuse_to_overwrite(output, by_identity[identity]);
    }
}

class Sign final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "sign";
        usage.summary = "Sign files, a folder, or stdin";
        usage.details =
            "FILE gives FILE.sig, or FILE.minisig in minisign's format, and stdin gives stdout. An OpenSSH,\n"
            "minisign or signify key writes that tool's format; any other writes a bare signature, as one "
            "line\n"
            "of hex. A FILE that is the old signature of another FILE is passed over.";
        usage.examples = {"edhs sign -k alice.key release.tar.gz", "edhs sign -k release.key --folder dist",
                          "printf hello | edhs sign -k alice.key --bits 32",
                          "edhs sign -k ~/.ssh/id_ed25519 --namespace release notes.txt"};
        usage.add({"FILE", "FILE", "Messages; stdin by default", &files_});
        key_.describe(usage);
        usage.add({"--folder", "DIR", "List all files under DIR in DIR/SHA256SUMS, and sign that", &folder_});
        threads_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the signature of a single message", &output_});
        usage.add({"--suffix", "TEXT",
                   "What follows FILE in its signature's name; .sig or .minisig by default", &suffix_});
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
        usage.add({"--force", "", "Write even over a key, or over another signer's signature", &force_});
    }

    Exit run() override {
        check_usage();
        Texts inputs = key_.paths();
        inputs.insert(inputs.end(), files_.begin(), files_.end());
        refuse_shared_stdin(inputs);
        const NamedKey key = key_.load();
        const FileSigner signer(key, options_for(key));
        if (!suffix_) suffix_ = signer.suffix();
        return folder_ ? sign_whole_folder(signer) : sign_files(signer);
    }

private:
    Exit sign_whole_folder(const FileSigner& signer) const {
        const std::string list = *folder_ + "/" + std::string(kFolderListName);
        for (const std::string& output : {list, list + *suffix_}) {
            refuse_to_overwrite(output, key_.paths());
            refuse_key_unless_forced(output);
        }
        const SignedFolder result = sign_folder(
            signer, *folder_, {.suffix = *suffix_, .force = force_, .threads = threads_.threads()});
        for (const std::string& path : result.other_signatures)
            note("passed over " + path +
                 ", another signature of the list; it holds only if no file has changed");
        return Exit::ok;
    }

    Exit sign_files(const FileSigner& signer) {
        const std::size_t passed_over = drop_old_signatures();
        Texts inputs = key_.paths(), outputs;
        inputs.insert(inputs.end(), files_.begin(), files_.end());
        for (const std::string& path : files_) outputs.push_back(output_for(path));
        refuse_to_overwrite_any(outputs, inputs);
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

    void check_usage() {
        refuse_usage(folder_ && (!files_.empty() || output_ || bits_),
                     "--folder goes with no FILE, -o or --bits", "leave those out");
        refuse_usage(threads_.given() && !folder_, "--threads is for --folder", "leave it out");
        if (files_.empty() && !folder_) files_ = {"-"};
        refuse_usage(output_ && files_.size() > 1, "-o takes the signature of one message",
                     "leave it out, and each FILE gives FILE.sig");
        refuse_usage(suffix_ && (output_ || files_ == Texts{"-"}),
                     "--suffix is for signatures beside their files",
                     "leave it out, or name a FILE and no -o");
        refuse_usage(options_.fold && !bits_, "--fold is for truncated signatures", "add --bits");
        if (suffix_) check_suffix(*suffix_);
    }

    [[nodiscard]] std::string output_for(const std::string& path) const {
        return output_.value_or(path == "-" ? path : path + *suffix_);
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

    void refuse_key_unless_forced(const std::string& output) const {
        if (!force_) refuse_to_replace_key(output, "choose another name, or pass --force to replace it");
    }

    void sign_file(const FileSigner& signer, const std::string& path, const std::string& output) const {
        if (!force_ && !signer.check_replaceable(output)) refuse_key_unless_forced(output);
        InputFile input(path);
        const auto write_to = [&](auto&& file) {
            naming_content(input.name(),
                           [&] { signer.sign(input, path, [&](ByteView piece) { file.write(piece); }); });
            file.commit();
        };
        // Waiting for the disk would take longer than all the rest, and a detached signature can be made
        // again.
        options_.embedded ? write_to(MessageOutput(output))
                          : write_to(OutputFile(output, {.durable = false}));
    }

    Texts files_;
    Text folder_, output_, suffix_;
    Number bits_;
    bool force_ = false;
    SigningOptions options_;
    SecretKeyOptions key_;
    SignatureFormatOption format_;
    DomainOptions domain_;
    ThreadsOption threads_;
};

}  // namespace

std::unique_ptr<Command> make_sign() { return std::make_unique<Sign>(); }

}  // namespace edhs::cli
