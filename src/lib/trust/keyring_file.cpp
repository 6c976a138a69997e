#include "trust/keyring_file.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "format/armor.hpp"
#include "format/key_formats.hpp"
#include "format/openssh_line.hpp"
#include "trust/lines.hpp"

namespace edhs {
namespace {

TrustedKey trusted(const KeyFile& key) {
    return {.public_key = key.public_key,
            .format = key.format,
            .id = key.id,
            .label = key.kid.empty() ? key.comment : key.kid};
}

/// Gathers the entries of a file.
class KeyGatherer {
public:
    /// `read` gives a key, or throws. If it is one that edhs cannot use, it is passed over.
    template <class Reader>
    void add(Reader read) {
        try {
            file_.keys.push_back(read());
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::unsupported) throw;
            if (file_.passed_over++ == 0) first_unusable_ = error;
        }
    }

    KeyringFile finish() {
        if (!file_.keys.empty()) return std::move(file_);
        if (!first_unusable_) throw Error(ErrorKind::malformed, "the file holds no key", "check its name");
        if (file_.passed_over == 1) throw Error(*first_unusable_);
        throw Error(ErrorKind::unsupported,
                    "none of its " + std::to_string(file_.passed_over) +
                        " keys can be used; of the first: " + first_unusable_->what(),
                    first_unusable_->hint());
    }

private:
    KeyringFile file_;
    std::optional<Error> first_unusable_;
};

TrustedKey trusted(const SshLine& line, const KeyReadOptions& options) {
    if (line.is_authority) {
        throw Error(ErrorKind::unsupported,
                    "this key is a cert-authority, and edhs does not check SSH certificates",
                    "list the signers' own keys, or verify with ssh-keygen");
    }
    TrustedKey key{.public_key = read_ssh_blob(line.blob),
                   .format = KeyFormat::openssh,
                   .principals = std::string(line.principals),
                   .label = std::string(line.comment),
                   .namespaces = line.namespaces,
                   .valid_after = line.valid_after,
                   .valid_before = line.valid_before};
    if (line.expiry) key.valid_before = std::min(*line.expiry, line.valid_before.value_or(Time::max()));
    check_as_named({.public_key = key.public_key, .format = key.format}, options);
    return key;
}

KeyringFile read_ssh_lines(std::string_view text, const KeyReadOptions& options) {
    KeyGatherer gatherer;
    for_each_line(text, [&](std::string_view line) {
        if (trimmed_start(line).starts_with('#')) return;
        const SshLine parsed = parse_ssh_line(line);
        gatherer.add([&] { return trusted(parsed, options); });
    });
    return gatherer.finish();
}

/// The text of each block that holds a public key. A certificate after the first block belongs to a chain,
/// and vouches for the first key, not for messages.
std::vector<std::string_view> public_blocks(std::string_view text) {
    std::vector<std::string_view> blocks;
    for (std::size_t begin = 0; (begin = find_armor(text)) != std::string_view::npos;) {
        const std::string_view from_begin = text = text.substr(begin);
        const std::string_view label = take_armored(text).value().label;
        if (label.ends_with("PUBLIC KEY") || (label == "CERTIFICATE" && blocks.empty())) {
            blocks.push_back(from_begin.substr(0, from_begin.size() - text.size()));
        }
    }
    return blocks;
}

KeyringFile read_blocks(std::span<const std::string_view> blocks, const KeyReadOptions& options) {
    KeyGatherer gatherer;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        try {
            gatherer.add([&] { return trusted(parse_public_key(bytes_of(blocks[i]), options)); });
        } catch (const Error& error) {
            throw error.in("key " + std::to_string(i + 1));
        }
    }
    return gatherer.finish();
}

std::optional<KeyringFile> read_jwks(std::string_view text, const KeyReadOptions& options) {
    const std::optional<JwkSet> set = read_jwk_set(text, options);
    if (!set) return std::nullopt;
    if (set->keys.empty()) {
        throw Error(ErrorKind::unsupported, "the key set has no key that edhs can verify with",
                    "it takes Ed25519, Ed448 and P-256 keys that are for signatures");
    }
    KeyringFile file{{}, set->passed_over};
    for (const KeyFile& key : set->keys) file.keys.push_back(trusted(key));
    return file;
}

/// Nothing unless `text` is in a format that can hold many keys.
std::optional<KeyringFile> read_many_keys(std::string_view text, const KeyReadOptions& options) {
    const std::string_view start = trimmed_start(text);
    if (start.starts_with(kUntrustedComment)) return std::nullopt;
    if (find_armor(text) != std::string_view::npos) {
        for_each_line(text, [](std::string_view line) {
            if (trimmed_start(line).starts_with('#') || !looks_like_openssh_line(line)) return;
            throw Error(ErrorKind::ambiguous, "an SSH key stands among PEM blocks",
                        "give each kind a file of its own");
        });
        const std::vector<std::string_view> blocks = public_blocks(text);
        return blocks.size() > 1 ? std::optional(read_blocks(blocks, options)) : std::nullopt;
    }
    if (start.starts_with('{')) return read_jwks(start, options);
    if (looks_like_openssh_line(text)) return read_ssh_lines(text, options);
    return std::nullopt;
}

}  // namespace

KeyringFile read_keyring_file(ByteView saved, const KeyReadOptions& options) {
    if (saved.size() > kKeyringTextLimit) {
        throw Error(ErrorKind::limit,
                    "the limit for a file of keys is " + std::to_string(kKeyringTextLimit) + " bytes");
    }
    const bool binary = options.format == KeyFormat::der || options.format == KeyFormat::raw;
    const std::string text = binary ? std::string() : decode_text(saved);
    if (std::optional<KeyringFile> file = read_many_keys(text, options)) return std::move(*file);
    TrustedKey key = trusted(parse_public_key(saved, options));
    key.says_minisign = key.format == KeyFormat::minisign &&
                        (options.format || trimmed_start(text).starts_with(kUntrustedComment));
    return {{std::move(key)}};
}

}  // namespace edhs
