#include "cli/key_options.hpp"
#include "system/file_pair.hpp"

namespace edhs::cli {
namespace {

class Keygen final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "keygen";
        usage.summary = "Make a key pair";
        usage.details =
            "Writes the secret key to NAME.key, which only you can read, and the public key to NAME.pub.";
        usage.examples = {"edhs keygen -o alice", "edhs keygen -o release --format minisign --encrypt"};
        usage.add({"-o,--output", "NAME", "The two files' name, without .key or .pub", &name_, true});
        usage.add({.names = "--scheme",
                   .value = "NAME",
                   .help = "Signature scheme; ed25519 by default",
                   .target = &scheme_,
                   .choices = kSchemeNames});
        usage.add({.names = "--format",
                   .value = "NAME",
                   .help = "Format of both files; pem by default",
                   .target = &format_,
                   .choices = kKeyFormatNames});
        usage.add({"--comment", "TEXT", "Comment of an openssh key", &comment_});
        usage.add({"--encrypt", "", "Protect the secret key with a passphrase", &encrypt_});
        passphrase_.describe(usage);
        usage.add({"--force", "", "Replace files that exist", &force_});
    }

    Exit run() override {
        if (name_->empty() || *name_ == "-" || name_->ends_with('/')) {
            throw Error(ErrorKind::bad_argument, "-o needs a name for the two files",
                        "for example, -o alice");
        }
        const auto format = parse_name<KeyFormat>(kKeyFormatNames, format_.value_or("pem"), "key format");
        if (comment_ && format != KeyFormat::openssh)
            throw Error(ErrorKind::bad_argument, "--comment is for --format openssh", "leave it out");
        if (!encrypt_) passphrase_.refuse_if_unused("not --encrypt", "add --encrypt");
        protect_process();
        const SecretKey secret = SecretKey::generate(parse_scheme(scheme_.value_or("ed25519")));
        const KeyFile key{
            .public_key = secret.public_key(), .secret_key = secret, .comment = comment_.value_or("")};
        const Bytes public_text = encode_public_key(key, format);

        const std::string secret_path = *name_ + ".key";
        const std::string public_path = *name_ + ".pub";
        refuse_to_overwrite(secret_path, passphrase_.paths());
        refuse_to_overwrite(public_path, passphrase_.paths());
        refuse_to_overwrite(public_path, {secret_path});
        StagedFile secret_file(secret_path, {.replace = force_, .secret = true});
        StagedFile public_file(public_path, {.replace = force_});
        secret_file.write(encode_secret_key(key, format, encrypt_ ? passphrase_.fresh() : Secret()));
        public_file.write(public_text);
        commit_pair(public_file, secret_file, keygen_marker(*name_));
        return Exit::ok;
    }

private:
    Text name_, scheme_, format_, comment_;
    bool encrypt_ = false;
    bool force_ = false;
    PassphraseOptions passphrase_;
};

}  // namespace

std::unique_ptr<Command> make_keygen() { return std::make_unique<Keygen>(); }

}  // namespace edhs::cli
