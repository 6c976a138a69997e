// `key show` and `key convert`.
#include "base/hex.hpp"
#include "base/output_file.hpp"
#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "format/key_formats.hpp"
#include "format/protocol.hpp"

namespace edhs::cli {
namespace {

class KeyShow final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "key show";
        usage.summary = "Tell a key's format, scheme and fingerprint, and no secret";
        usage.details =
            "The fingerprint is OpenSSH's, and is the same for both halves of a key in every format.";
        usage.examples = {"edhs key show alice.pub"};
        key_.describe(usage, SecretKeyOptions::Role::inspecting);
        usage.add({"--json", "", "Print one JSON object", &json_});
    }

    Exit run() override {
        refuse_to_overwrite("-", key_.paths());
        const NamedKey key = key_.load_either();
        key_.passphrase().refuse_if_unused(key.name + " is not encrypted", "leave it out");
        add("format", name(key.format));
        add("type", key.secret_key ? "secret" : "public");
        if (json_) text_ += key.encrypted ? ",\"encrypted\":true" : ",\"encrypted\":false";
        if (!json_ && key.secret_key) add("encrypted", key.encrypted ? "yes" : "no");
        add("scheme", name(key.public_key.scheme()));
        add("fingerprint", naming(key.name, [&] { return ssh_fingerprint(write_ssh_blob(key.public_key)); }));
        add("public_key", to_hex(key.public_key.bytes()));
        if (key.id) add("key_id", id_text(*key.id));
        if (!key.comment.empty()) add("comment", key.comment);
        print(json_ ? text_ + "}\n" : text_);
        return Exit::ok;
    }

private:
    void add(const std::string& field, std::string_view value) {
        text_ += json_ ? (text_.empty() ? "{" : ",") + json_string(field) + ":" + json_string(value)
                       : field + ": " + printable(value) + "\n";
    }

    SecretKeyOptions key_;
    bool json_ = false;
    std::string text_;
};

class KeyConvert final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "key convert";
        usage.summary = "Write a key in another format";
        usage.details = "A secret key is written in the clear unless you pass --encrypt.";
        usage.examples = {"edhs key convert alice.key --public --format openssh",
                          "edhs key convert alice.key --format signify --encrypt -o alice.sec"};
        key_.describe(usage, SecretKeyOptions::Role::inspecting);
        usage.add({"--format", "NAME", "Format to write", &format_, true, kKeyFormatNames});
        usage.add({"--public", "", "Write the public key alone", &public_});
        usage.add({"--encrypt", "", "Protect the secret key with a passphrase", &encrypt_});
        usage.add({"-o,--output", "FILE", "Write to this file, private if it is secret, and not to stdout",
                   &output_});
        usage.add({"--force", "", "Replace that file if it exists", &force_});
    }

    Exit run() override {
        if (force_ && !output_) throw Error("--force is for -o", "leave it out");
        const std::string output = output_.value_or("-");
        refuse_to_overwrite(output, key_.paths());
        const auto format = parse_name<KeyFormat>(kKeyFormatNames, *format_, "key format");
        const NamedKey key = key_.load_either();
        const bool secret = key.secret_key && !public_;
        if (encrypt_ && !secret) throw Error("a public key cannot be encrypted", "leave out --encrypt");
        if (!encrypt_)
            key_.passphrase().refuse_if_unused(key.name + " is not encrypted",
                                               "add --encrypt, or leave it out");

        OutputFile file(output, {.replace = force_, .secret = secret});
        if (secret) {
            file.write(encode_secret_key(key, format, encrypt_ ? key_.passphrase().fresh() : Secret()));
        } else {
            file.write(encode_public_key(key, format));
        }
        file.commit();
        if (secret && key.encrypted && !encrypt_)
            note("warning: the copy is not encrypted; --encrypt makes it so");
        return Exit::ok;
    }

private:
    SecretKeyOptions key_;
    Text format_, output_;
    bool public_ = false;
    bool encrypt_ = false;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_key_show() { return std::make_unique<KeyShow>(); }
std::unique_ptr<Command> make_key_convert() { return std::make_unique<KeyConvert>(); }

}  // namespace edhs::cli
