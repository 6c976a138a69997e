#include <sys/stat.h>

#include <ctime>
#include <map>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "cli/options.hpp"
#include "cli/signature_options.hpp"
#include "edhs/truncate.hpp"
#include "format/envelope.hpp"
#include "sign/rereadable.hpp"

namespace edhs::cli {
namespace {

/// `refuse_to_overwrite` for each of `outputs`, without comparing every output with every input.
void refuse_to_overwrite_any(const Texts& outputs, const Texts& inputs) {
    const auto inode = [](const std::string& path, int standard) {
        struct stat status {};
        return (path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status)) == 0 ? status.st_ino
                                                                                           : 0;
    };
    std::map<ino_t, Texts> by_inode;
    for (const std::string& input : inputs) by_inode[inode(input, 0)].push_back(input);
    for (const std::string& output : outputs) refuse_to_overwrite(output, by_inode[inode(output, 1)]);
}

class Sign final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "sign";
        usage.summary = "Sign files, or stdin";
        usage.details =
            "FILE gives FILE.sig, and stdin gives stdout. An OpenSSH, minisign or signify key writes that\n"
            "tool's format; any other writes a bare signature, as one line of hex.";
        usage.examples = {"edhs sign -k alice.key release.tar.gz",
                          "printf hello | edhs sign -k alice.key --bits 32",
                          "edhs sign -k ~/.ssh/id_ed25519 --namespace release notes.txt"};
        usage.add({"FILE", "FILE", "Messages; stdin by default", &files_});
        key_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the signature of a single message", &output_});
        format_option_.describe_output(usage, Formats::all);
        domain_.describe(usage);
        usage.add({.names = "--bits",
                   .value = "T",
                   .help = "Drop T bits, a multiple of 8; 'edhs untruncate' verifies the result",
                   .target = &bits_,
                   .least = 8,
                   .most = 64});
        usage.add({"--fold", "", "With --bits: carry three of the dropped bits in R", &fold_});
        usage.add({"--namespace", "NAME", "sshsig: what the signature is for; file by default", &namespace_});
        usage.add({"--trusted-comment", "TEXT", "minisign: a line to sign too; the time and name by default",
                   &trusted_comment_});
        usage.add({"--legacy", "", "minisign: sign the message itself, not its hash", &legacy_});
        usage.add({"--embedded", "", "signify: put the message after the signature", &embedded_});
        usage.add({"--force", "", "Write the signature even over a file that holds a key", &force_});
    }

    Exit run() override {
        if (files_.empty()) files_ = {"-"};
        if (output_ && files_.size() > 1) {
            throw Error("-o takes the signature of one message",
                        "leave it out, and each FILE gives FILE.sig");
        }
        Texts inputs = key_.paths();
        inputs.insert(inputs.end(), files_.begin(), files_.end());
        Texts outputs;
        for (const std::string& path : files_)
            outputs.push_back(output_.value_or(path == "-" ? path : path + ".sig"));
        refuse_shared_stdin(inputs);
        refuse_to_overwrite_any(outputs, inputs);

        const NamedKey key = key_.load();
        format_ = format_option_.format().value_or(usual_signature_format(key.format));
        check_flags(key.public_key.scheme());

        Exit exit = Exit::ok;
        for (std::size_t i = 0; i < files_.size(); ++i) {
            try {
                if (!force_)
                    refuse_to_replace_key(outputs[i], "choose another name, or pass --force to replace it");
                sign_file(key, files_[i], outputs[i]);
            } catch (const Error& error) {
                report(error);
                exit = Exit::error;
            }
        }
        return exit;
    }

private:
    void check_flags(Scheme scheme) {
        const bool bare = protocol_of(format_) == Protocol::bare;
        const auto refuse = [&](bool misplaced, const std::string& flag, const std::string& owner) {
            if (!misplaced) return;
            throw Error(flag + " is for " + owner + " signatures, and this one would be " +
                            std::string(name(format_)),
                        "leave it out, or choose with --format");
        };
        refuse(domain_.given() && !bare, "a variant or context", "bare");
        refuse(bits_ && !bare, "--bits", "bare");
        refuse(bits_ && format_ == SignatureFormat::der, "--bits", "hex, base64 and raw");
        refuse(namespace_ && format_ != SignatureFormat::sshsig, "--namespace", "sshsig");
        refuse(trusted_comment_ && format_ != SignatureFormat::minisign, "--trusted-comment", "minisign");
        refuse(legacy_ && format_ != SignatureFormat::minisign, "--legacy", "minisign");
        refuse(embedded_ && format_ != SignatureFormat::signify, "--embedded", "signify");
        if (fold_ && !bits_) throw Error("--fold is for truncated signatures", "add --bits");
        if (bits_) check_truncation(scheme, static_cast<unsigned>(*bits_), fold_);
        if (!bare) check_envelope_scheme(format_, scheme);
        domain_.domain(scheme);
    }

    Bytes bare_signature(const KeyFile& key, Message message) {
        const Scheme scheme = key.public_key.scheme();
        Bytes signature = sign(*key.secret_key, message, domain_.domain(scheme));
        if (bits_) signature = truncate(scheme, signature, static_cast<unsigned>(*bits_), fold_);
        return format_option_.encode(signature, scheme);
    }

    [[nodiscard]] Bytes wrapped_signature(const KeyFile& key, Message message,
                                          const std::string& path) const {
        Envelope envelope{format_};
        if (format_ == SignatureFormat::sshsig) {
            envelope.prehash = Prehash::sha512;
            envelope.name_space = namespace_.value_or(std::string(kDefaultNamespace));
        } else if (format_ == SignatureFormat::minisign) {
            envelope.prehash = legacy_ ? Prehash::none : Prehash::blake2b;
            envelope.trusted_comment = trusted_comment_.value_or(
                "timestamp:" + std::to_string(std::time(nullptr)) +
                "\tfile:" + printable(path.substr(path.rfind('/') + 1)) + (legacy_ ? "" : "\thashed"));
        }
        seal(envelope, key, message);
        return encode_envelope(envelope);
    }

    void sign_file(const KeyFile& key, const std::string& path, const std::string& output) {
        InputFile input(path);
        OutputFile file(output);
        std::optional<Rereadable> copy;
        file.write(naming(input.name(), [&] {
            if (protocol_of(format_) == Protocol::bare) return bare_signature(key, input);
            if (!embedded_) return wrapped_signature(key, input, path);
            return wrapped_signature(key, copy.emplace(input, Rereadable::Copy::always).from_start(), path);
        }));
        if (copy) copy->from_start().feed([&](ByteView piece) { file.write(piece); });
        file.commit();
    }

    Texts files_;
    Text output_, namespace_, trusted_comment_;
    Number bits_;
    bool fold_ = false;
    bool legacy_ = false;
    bool embedded_ = false;
    bool force_ = false;
    SecretKeyOptions key_;
    SignatureFormatOption format_option_;
    DomainOptions domain_;
    SignatureFormat format_{};
};

}  // namespace

std::unique_ptr<Command> make_sign() { return std::make_unique<Sign>(); }

}  // namespace edhs::cli
