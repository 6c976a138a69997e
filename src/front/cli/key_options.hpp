// The options by which commands take keys.
#pragma once

#include "cli/passphrase.hpp"
#include "edhs/keyring.hpp"

namespace edhs::cli {

/// A key, and what to call it in messages: its path, say.
struct NamedKey : KeyFile {
    std::string name;
};

/// --key-format and --scheme. The groups of options for keys include it.
class KeyReadingOptions {
public:
    void describe(Usage& usage);

    /// What the flags say, without defaults.
    [[nodiscard]] std::optional<Scheme> scheme() const;
    [[nodiscard]] std::optional<KeyFormat> format() const;

private:
    Text format_, scheme_;
};

/// -k, --key-env, --key-format, --scheme, --passphrase-file and --passphrase-env.
class SecretKeyOptions {
public:
    /// The `key` commands take the file as a positional argument, `key convert` several, and a public key
    /// will do for them.
    enum class Role : std::uint8_t { signing, inspecting, converting };

    void describe(Usage& usage, Role role = Role::signing);

    [[nodiscard]] bool given() const { return file_ || !files_.empty() || variable_; }
    [[nodiscard]] const KeyReadingOptions& reading() const { return reading_; }
    /// The files that `load` reads, for `refuse_shared_stdin` and `refuse_to_overwrite`.
    [[nodiscard]] Texts paths() const;
    PassphraseOptions& passphrase() { return passphrase_; }

    /// The key, with `secret_key` set. It warns of a file that others can read.
    [[nodiscard]] NamedKey load();
    /// For the other roles: a key of either type. The caller sees to `refuse_if_unused`.
    [[nodiscard]] NamedKey load_either();
    /// The public halves of the keys in all the files, which may be keyrings too.
    [[nodiscard]] Keyring load_keyring();
    [[nodiscard]] Texts key_files() const { return file_ ? Texts{*file_} : files_; }

private:
    /// Each of `key_files`, or else one that is empty, for the variable.
    [[nodiscard]] std::vector<Text> sources() const;
    [[nodiscard]] std::string name_of(const Text& file) const;
    [[nodiscard]] Secret read(const Text& file, std::size_t limit) const;
    template <class Parser>
    NamedKey parse_with(const Text& file, ByteView text, Parser parse);
    NamedKey parse_either(const Text& file, ByteView text);

    Text file_, variable_, type_;
    Texts files_;
    KeyReadingOptions reading_;
    PassphraseOptions passphrase_;
};

/// Tells of the last `count` keys that `keyring` passed over, which were in the file `name`.
void note_passed_over(const Keyring& keyring, const std::string& name, std::size_t count);

/// "1 key", "2 keys".
std::string counted(std::size_t count, std::string_view noun);

/// For commands that know bare signatures alone: throws if `key` belongs to SSHSIG, minisign or signify,
/// unless the user has `named` a format by `flag`, which is --format or --sig-format.
void require_bare_protocol(const NamedKey& key, std::optional<SignatureFormat> named, std::string_view flag);

/// The file that stays if `keygen -o NAME` is killed between its two files.
inline std::string keygen_marker(const std::string& name) { return name + ".edhs-unfinished"; }
/// Warns if `path` is one of those two.
void warn_of_unfinished_keygen(const std::string& path);

/// Throws if `path` names no file and reads like a key, which may be secret, so that no error repeats it.
void refuse_inline_key(const std::string& path, const char* hint);

/// Throws, with `hint`, if `path` is a file that holds a key, which an output must not replace.
void refuse_to_replace_key(const std::string& path, const char* hint);
/// The same for a secret key alone, which even --force does not give up for a public one.
void refuse_to_replace_secret(const std::string& path);

}  // namespace edhs::cli
