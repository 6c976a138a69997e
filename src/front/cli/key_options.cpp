#include "cli/key_options.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "edhs/files.hpp"
#include "format/jwk_set.hpp"
#include "format/protocol.hpp"
#include "system/file_pair.hpp"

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
    if (text_of(text).find(" KEY-----") != std::string_view::npos)
        return !text_of(text).starts_with("untrusted comment:");
    for (const KeyType type : {KeyType::public_key, KeyType::secret_key}) {
        try {
            const KeyFile key = parse_key(text, type);
            return !may_be_signature || key.public_key.scheme() != Scheme::ed448 ||
                   key.format == KeyFormat::der || key.format == KeyFormat::jwk;
        } catch (const Error& error) {
            const bool several = error.kind() == ErrorKind::ambiguous && error.remedy() == Remedy::none;
            if (several || error.kind() == ErrorKind::unsupported ||
                error.kind() == ErrorKind::passphrase_needed)
                return true;
        }
    }
    return false;
}

bool holds_secret_key(ByteView text) try {
    return text_of(text).find("PRIVATE KEY-----") != std::string_view::npos ||
           parse_key(text, std::nullopt).secret_key;
} catch (const Error& error) {
    return error.kind() == ErrorKind::passphrase_needed;
}

/// The file's content, if it is one that could hold a key.
std::optional<Secret> possible_key_at(const std::string& path) {
    struct stat status {};
    if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    if (static_cast<std::size_t>(status.st_size) > kKeyTextLimit || access(path.c_str(), R_OK) != 0)
        return std::nullopt;
    return read_secret_file(path, kKeyTextLimit, "key");
}

}  // namespace

void refuse_inline_key(const std::string& path, const char* hint) {
    if (path == "-" || access(path.c_str(), F_OK) == 0) return;
    if (holds_key(bytes_of(path)) || (path.size() >= 64 && path.find_first_of("/.") == std::string::npos)) {
        throw Error(ErrorKind::bad_argument, "a key was given where its file's name belongs", hint);
    }
}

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

void SecretKeyOptions::describe(Usage& usage, Role role) {
    if (role == Role::signing) {
        usage.add({"-k,--key", "FILE", "Secret key", &file_});
    } else {
        usage.add({"KEY", "FILE", "Secret or public key, or - for stdin", &file_});
        if (role == Role::converting) usage.arguments.back().target = &files_;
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
    for (const std::string& file : key_files()) paths.push_back(file);
    return paths;
}

std::vector<Text> SecretKeyOptions::sources() const {
    if (!given())
        throw Error(ErrorKind::bad_argument, "no key was given",
                    "name its file, - for stdin, or pass --key-env NAME");
    const Texts files = key_files();
    return files.empty() ? std::vector<Text>(1) : std::vector<Text>(files.begin(), files.end());
}

std::string SecretKeyOptions::name_of(const Text& file) const {
    return !file ? "$" + *variable_ : *file == "-" ? "stdin" : *file;
}

Secret SecretKeyOptions::read(const Text& file, std::size_t limit) const {
    if (file && variable_)
        throw Error(ErrorKind::bad_argument, "both a key file and --key-env were given", "give one of them");
    if (file) {
        refuse_inline_key(*file, "secrets are never taken inline: use --key-env");
        warn_of_unfinished_keygen(*file);
    }
    refuse_shared_stdin(paths());
    return file ? read_secret_file(*file, limit, "key") : read_secret_variable(*variable_, "--key-env");
}

template <class Parser>
NamedKey SecretKeyOptions::parse_with(const Text& file, ByteView text, Parser parse) {
    const std::string name = name_of(file);
    const auto attempt = [&](const std::function<Secret()>& ask) {
        return parse(text, {reading_.format(), reading_.scheme(), ask});
    };
    NamedKey key{naming(name, [&] { return passphrase_.open(name, attempt); }), name};
    if (file && key.secret_key) warn_if_others_can_read(*file);
    return key;
}

NamedKey SecretKeyOptions::load() {
    if (!given())
        throw Error(ErrorKind::bad_argument, "no secret key was given", "pass -k FILE or --key-env NAME");
    NamedKey key = parse_with(file_, read(file_, kKeyTextLimit), parse_secret_key);
    passphrase_.refuse_if_unused(key.name + " is not encrypted", "leave it out");
    return key;
}

NamedKey SecretKeyOptions::parse_either(const Text& file, ByteView text) {
    std::optional<KeyType> type;
    if (type_) type = parse_name<KeyType>(kKeyTypeNames, *type_, "key type");
    return parse_with(file, text, [&](ByteView saved, const KeyReadOptions& options) {
        return parse_key(saved, type, options);
    });
}

NamedKey SecretKeyOptions::load_either() {
    const Text file = sources().front();
    return parse_either(file, read(file, kKeyTextLimit));
}

Keyring SecretKeyOptions::load_keyring() {
    Keyring keyring;
    for (const Text& file : sources()) {
        const Secret text = read(file, kKeyringTextLimit);
        const std::string origin = file && *file != "-" ? *file : "";
        // The reader of keyrings is for public data, so it sees nothing that was not first tried as a secret.
        try {
            const NamedKey key = parse_either(file, text);
            if (key.secret_key || (key.format != KeyFormat::jwk && key.format != KeyFormat::openssh)) {
                keyring.add(KeySet{{trusted_key(key)}}, origin);
                continue;
            }
        } catch (const Error& error) {
            const bool may_be_keyring = error.kind() == ErrorKind::ambiguous ||
                                        error.kind() == ErrorKind::unsupported || text.size() > kKeyTextLimit;
            if (!may_be_keyring || error.remedy() != Remedy::none) throw;
        }
        const KeyReadOptions options{reading_.format(), reading_.scheme()};
        note_passed_over(keyring, name_of(file),
                         naming(name_of(file), [&] { return keyring.add(text, origin, options); }));
    }
    return keyring;
}

void note_passed_over(const Keyring& keyring, const std::string& name, std::size_t count) {
    if (count == 0) return;
    const auto keys = keyring.passed_over().last(count);
    const auto odd = std::ranges::find_if_not(keys, is_other_algorithm, &PassedOverKey::reason);
    note(name + ": passed over " + counted(count, "key") + " that edhs cannot use" +
         (odd == keys.end() ? "" : (count == 1 ? ": " : "; of one: ") + std::string(odd->reason.what())));
}

std::string counted(std::size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

void warn_of_unfinished_keygen(const std::string& path) {
    if (!path.ends_with(".key") && !path.ends_with(".pub")) return;
    const std::string name = path.substr(0, path.size() - 4);
    if (!pair_is_unfinished(keygen_marker(name))) return;
    note("warning: keygen was interrupted, so " + name + ".key and " + name + ".pub may not be a pair");
    note("hint: run it again with --force; or, if 'edhs key show' gives both one fingerprint, remove " +
         keygen_marker(name));
}

void require_bare_protocol(const NamedKey& key, std::optional<SignatureFormat> named, std::string_view flag) {
    if (key_takes(key.format, Protocol::bare, named)) return;
    throw Error(ErrorKind::malformed,
                key.name + " is a key for " + std::string(name(usual_signature_format(key.format))) +
                    " signatures, not for bare ones",
                "to use it for those all the same, pass " + std::string(flag) +
                    ", or convert it with 'edhs key convert KEY --format pem'");
}

void refuse_to_replace_key(const std::string& path, const char* hint) {
    const std::optional<Secret> text = possible_key_at(path);
    if (text && holds_key(*text, path.ends_with(".sig")))
        throw Error(ErrorKind::exists, path + " holds a key", hint);
}

void refuse_to_replace_secret(const std::string& path) {
    const std::optional<Secret> text = possible_key_at(path);
    if (text && holds_secret_key(*text)) {
        throw Error(ErrorKind::exists, path + " holds a secret key, which no public one replaces",
                    "choose another name");
    }
}

}  // namespace edhs::cli
