#include "cli/key_options.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/input_file.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "format/key_formats.hpp"
#include "format/protocol.hpp"
#include "format/scan.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kKeyTypeNames[] = {"secret", "public"};

void warn_if_others_can_read(const std::string& path) {
    struct stat status {};
    if (path == "-" || stat(path.c_str(), &status) != 0) return;
    if (S_ISREG(status.st_mode) && (status.st_mode & (S_IRGRP | S_IROTH)) != 0) {
        note("warning: others can read the secret key " + path + "; 'chmod 600' stops that");
    }
}

/// 57 bare bytes are an Ed448 key, or else a truncated signature.
bool holds_key(ByteView text, bool may_be_signature = false) {
    // Armour counts whatever the algorithm, unless it is a message embedded in a signature.
    if (has_marker(text_of(text), " KEY-----")) return !has_prefix(text_of(text), kUntrustedComment);
    bool encrypted = false;
    const KeyReadOptions options{.passphrase = [&]() -> Secret {
        encrypted = true;
        throw Error("the key is encrypted");
    }};
    for (const KeyType type : {KeyType::public_key, KeyType::secret_key}) {
        try {
            const KeyFile key = parse_key(text, type, options);
            return !may_be_signature || key.public_key.scheme() != Scheme::ed448 ||
                   key.format == KeyFormat::der || key.format == KeyFormat::jwk;
        } catch (const UnusableKey&) {
            return true;
        } catch (const Error&) {
            if (encrypted) return true;
        }
    }
    return false;
}

/// Throws if `path` names no file and reads like a key, which may be secret, so that no error repeats it.
void refuse_inline_key(const std::string& path, const char* hint) {
    if (path == "-" || access(path.c_str(), F_OK) == 0) return;
    if (holds_key(bytes_of(path)) || (path.size() >= 64 && path.find_first_of("/.") == std::string::npos)) {
        throw Error("a key was given where its file's name belongs", hint);
    }
}

}  // namespace

void KeyReadingOptions::describe(Usage& usage) {
    usage.add({.names = "--key-format",
               .value = "NAME",
               .help = "Format of the key, instead of detecting it",
               .target = &format_,
               .choices = kKeyFormatNames});
    usage.add({.names = "--scheme",
               .value = "NAME",
               .help = "Scheme of bare bytes; ed25519 unless their length says otherwise",
               .target = &scheme_,
               .choices = kSchemeNames});
}

std::optional<Scheme> KeyReadingOptions::scheme() const {
    return scheme_ ? std::optional(parse_scheme(*scheme_)) : std::nullopt;
}

std::optional<KeyFormat> KeyReadingOptions::format() const {
    if (!format_) return std::nullopt;
    return parse_name<KeyFormat>(kKeyFormatNames, *format_, "key format");
}

void PublicKeyOptions::describe(Usage& usage) {
    usage.add({"-p,--public-key", "FILE", "Public key", &files_});
    usage.add({"-P,--public-key-text", "TEXT", "Public key, given inline", &texts_});
    reading_.describe(usage);
}

NamedKey PublicKeyOptions::load() const {
    if (files_.size() + texts_.size() > 1)
        throw Error("this command takes one public key", "give -p or -P once");
    return std::move(load_all().front());
}

std::vector<NamedKey> PublicKeyOptions::load_all() const {
    if (!given()) throw Error("no public key was given", "pass -p FILE or -P TEXT");
    refuse_shared_stdin(files_);
    std::vector<NamedKey> keys;
    const auto add = [&](const std::string& name, ByteView text) {
        const KeyReadOptions options{reading_.format(), reading_.scheme()};
        keys.push_back({naming(name, [&] { return parse_public_key(text, options); }), name});
    };
    for (const std::string& path : files_) {
        refuse_inline_key(path, "give a public key inline with -P");
        InputFile file(path);
        add(file.name(), file.read_all(kKeyTextLimit, "key"));
    }
    for (std::size_t i = 0; i < texts_.size(); ++i) {
        add(texts_.size() == 1 ? "-P" : "-P #" + std::to_string(i + 1), bytes_of(texts_[i]));
    }
    return keys;
}

void SecretKeyOptions::describe(Usage& usage, Role role) {
    if (role == Role::signing) {
        usage.add({"-k,--key", "FILE", "Secret key", &file_});
    } else {
        usage.add({"KEY", "FILE", "Secret or public key, or - for stdin", &file_});
        usage.add({.names = "--key-type",
                   .value = "NAME",
                   .help = "Whether bare bytes are a seed or a public key",
                   .target = &type_,
                   .choices = kKeyTypeNames});
    }
    usage.add({"--key-env", "NAME", "Take the key from this environment variable", &variable_});
    reading_.describe(usage);
    passphrase_.describe(usage);
}

Texts SecretKeyOptions::paths() const {
    Texts paths = passphrase_.paths();
    if (file_) paths.push_back(*file_);
    return paths;
}

template <class Parser>
NamedKey SecretKeyOptions::load_with(Parser parse) {
    if (file_ && variable_) throw Error("both a key file and --key-env were given", "give one of them");
    if (file_) refuse_inline_key(*file_, "secrets are never taken inline: use --key-env");
    refuse_shared_stdin(paths());
    const Secret text = file_ ? read_secret_file(*file_, kKeyTextLimit, "key")
                              : read_secret_variable(*variable_, "--key-env");
    const std::string name = !file_ ? "$" + *variable_ : *file_ == "-" ? "stdin" : *file_;
    const KeyReadOptions options{reading_.format(), reading_.scheme(),
                                 [&] { return passphrase_.existing(name); }};
    NamedKey key{naming(name, [&] { return parse(text, options); }), name};
    if (file_ && key.secret_key) warn_if_others_can_read(*file_);
    return key;
}

NamedKey SecretKeyOptions::load() {
    if (!given()) throw Error("no secret key was given", "pass -k FILE or --key-env NAME");
    NamedKey key = load_with(parse_secret_key);
    passphrase_.refuse_if_unused(key.name + " is not encrypted", "leave it out");
    return key;
}

NamedKey SecretKeyOptions::load_either() {
    if (!given()) throw Error("no key was given", "name its file, - for stdin, or pass --key-env NAME");
    std::optional<KeyType> type;
    if (type_) type = parse_name<KeyType>(kKeyTypeNames, *type_, "key type");
    return load_with(
        [&](ByteView text, const KeyReadOptions& options) { return parse_key(text, type, options); });
}

void require_bare_protocol(const NamedKey& key, bool crossed_over, std::string_view flag) {
    if (crossed_over || protocol_of(key.format) == Protocol::bare) return;
    throw Error(key.name + " is a key for " + std::string(name(usual_signature_format(key.format))) +
                    " signatures, not for bare ones",
                "to use it for those all the same, pass " + std::string(flag) +
                    ", or convert it with 'edhs key convert KEY --format pem'");
}

void refuse_to_replace_key(const std::string& path, const char* hint) {
    struct stat status {};
    if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    if (static_cast<std::size_t>(status.st_size) > kKeyTextLimit || access(path.c_str(), R_OK) != 0) return;
    if (holds_key(read_secret_file(path, kKeyTextLimit, "key"), path.ends_with(".sig"))) {
        throw Error(path + " holds a key", hint);
    }
}

}  // namespace edhs::cli
