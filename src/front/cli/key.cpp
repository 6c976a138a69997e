// `key show` and `key convert`.
#include <algorithm>
#include <filesystem>

#include "base/json_line.hpp"
#include "cli/console.hpp"
#include "cli/keyring_options.hpp"
#include "cli/rule_options.hpp"
#include "edhs/codec.hpp"
#include "edhs/files.hpp"
#include "edhs/text.hpp"
#include "system/descriptors.hpp"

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
        std::string json, text;
        JsonLine line(json);
        const auto add = [&](const std::string& field, std::string_view value) {
            line.add(field, value);
            text += field + ": " + printable(value) + "\n";
        };
        add("format", name(key.format));
        add("type", key.secret_key ? "secret" : "public");
        line.add("encrypted", key.encrypted);
        if (key.secret_key) text += key.encrypted ? "encrypted: yes\n" : "encrypted: no\n";
        add("scheme", name(key.public_key.scheme()));
        add("fingerprint", naming(key.name, [&] { return fingerprint(key.public_key); }));
        add("public_key", to_hex(key.public_key.bytes()));
        if (key.id) add("key_id", id_text(*key.id));
        if (!key.comment.empty()) add("comment", key.comment);
        if (!key.kid.empty()) add("kid", key.kid);
        if (key.valid_after) add("valid_after", format_time(*key.valid_after));
        if (key.valid_before) add("valid_before", format_time(*key.valid_before));
        line.end();
        print(json_ ? json : text);
        return Exit::ok;
    }

private:
    SecretKeyOptions key_;
    bool json_ = false;
};

constexpr std::string_view kJwkSet = "jwks";
constexpr auto kConversionNames = [] {
    std::array<std::string_view, std::size(kKeyFormatNames) + 1> names;
    *std::ranges::copy(kKeyFormatNames, names.begin()).out = kJwkSet;
    return names;
}();

class KeyConvert final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "key convert";
        usage.summary = "Write a key in another format";
        usage.details =
            "A secret key is written in the clear unless you pass --encrypt. The format jwks takes several "
            "keys or keyrings, and holds their public halves alone. There a key without a name is named "
            "after its file. The flags from --accept on add the rules for gates.";
        usage.examples = {"edhs key convert alice.key --public --format openssh",
                          "edhs key convert alice.key --format signify --encrypt -o alice.sec",
                          "edhs key convert office.pub agency.pub --format jwks --accept gala -o keys.json"};
        key_.describe(usage, SecretKeyOptions::Role::converting);
        usage.add({"--format", "NAME", "Format to write", &format_, true, kConversionNames});
        revoked_.describe(usage);
        usage.add({"--public", "", "Write the public key alone", &public_});
        usage.add({"--encrypt", "", "Protect the secret key with a passphrase", &encrypt_});
        usage.add({"-o,--output", "FILE", "Write to this file, private if it is secret, and not to stdout",
                   &output_});
        usage.add({"--force", "", "Replace that file if it exists", &force_});
        rules_.describe_admitting(usage);
        rules_.describe_search(usage);
    }

    Exit run() override {
        if (force_ && !output_) throw Error(ErrorKind::bad_argument, "--force is for -o", "leave it out");
        const std::string output = output_.value_or("-");
        Texts inputs = key_.paths();
        inputs.insert(inputs.end(), revoked_.paths().begin(), revoked_.paths().end());
        inputs.insert(inputs.end(), rules_.paths().begin(), rules_.paths().end());
        refuse_shared_stdin(inputs);
        refuse_to_overwrite(output, inputs);
        if (format_ == kJwkSet) {
            write_set(output);
        } else {
            write_key(output);
        }
        return Exit::ok;
    }

private:
    void write_set(const std::string& output) {
        if (encrypt_) throw public_key_encrypted();
        Keyring keyring = key_.load_keyring();
        key_.passphrase().refuse_if_unused("no key is encrypted", "leave it out");
        revoked_.apply(keyring, key_.reading());
        for (const TrustedKey& key : keyring.keys()) {
            if (key.revoked || (!key.namespaces && !key.application)) continue;
            throw Error(ErrorKind::unsupported,
                        "the key " + key.name() + " is for SSH signatures alone, which a JWK cannot say",
                        "leave its line out");
        }
        for (const std::string& path : rules_.paths()) {
            std::error_code no_file;
            if (std::filesystem::file_size(path, no_file) != 0) continue;
            throw Error(ErrorKind::malformed, path + " is empty, as after a failed download",
                        "to clear a list, leave its header");
        }
        GateRules rules = rules_.load(keyring);
        refuse_to_replace_secret(output);
        rules.add(keyring);
        write_file(output, encode_jwk_set(keyring, rules.json(), SignatureFormat::raw), {.replace = force_});
    }

    void write_key(const std::string& output) {
        if (rules_.given()) {
            throw Error(ErrorKind::bad_argument, "the format " + *format_ + " holds no rules for gates",
                        "pass --format jwks");
        }
        if (key_.key_files().size() > 1) {
            throw Error(ErrorKind::bad_argument, "the format " + *format_ + " holds one key",
                        "give one, or pass --format jwks");
        }
        if (!revoked_.paths().empty())
            throw Error(ErrorKind::bad_argument, "-r is for --format jwks", "leave it out");
        const NamedKey key = key_.load_either();
        const bool secret = key.secret_key && !public_;
        if (encrypt_ && !secret) throw public_key_encrypted();
        if (!encrypt_)
            key_.passphrase().refuse_if_unused(key.name + " is not encrypted",
                                               "add --encrypt, or leave it out");

        if (!secret) refuse_to_replace_secret(output);
        OutputFile file(output, {.replace = force_, .secret = secret});
        const auto format = parse_name<KeyFormat>(kKeyFormatNames, *format_, "key format");
        if (secret) {
            file.write(encode_secret_key(key, format, encrypt_ ? key_.passphrase().fresh() : Secret()));
        } else {
            file.write(encode_public_key(key, format));
        }
        file.commit();
        if (secret && key.encrypted && !encrypt_)
            note("warning: the copy is not encrypted; --encrypt makes it so");
    }

    static Error public_key_encrypted() {
        return {ErrorKind::bad_argument, "a public key cannot be encrypted", "leave out --encrypt"};
    }

    SecretKeyOptions key_;
    RevokedOption revoked_;
    RuleOptions rules_;
    Text format_, output_;
    bool public_ = false;
    bool encrypt_ = false;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_key_show() { return std::make_unique<KeyShow>(); }
std::unique_ptr<Command> make_key_convert() { return std::make_unique<KeyConvert>(); }

}  // namespace edhs::cli
