// Tells which format a key is in, and hands it to that format's reader or writer.
#include "edhs/keys.hpp"

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "edhs/files.hpp"
#include "format/armor.hpp"
#include "format/explain.hpp"
#include "format/key_formats.hpp"
#include "format/protocol.hpp"

namespace edhs {
namespace {

/// The one key among the blocks of a file, which may also hold curve parameters, a key's own certificate, or
/// the chain that follows a certificate.
Armored choose_block(std::string_view text, const KeyRequest& request) {
    std::optional<Armored> secret, open, other;
    while (const std::optional<Armored> block = take_armored(text)) {
        const bool is_secret = block->label.ends_with("PRIVATE KEY");
        if (is_secret || block->label.ends_with("PUBLIC KEY")) {
            std::optional<Armored>& slot = is_secret ? secret : open;
            if (slot)
                throw Error(ErrorKind::ambiguous, "the file holds more than one key",
                            "keep each key in a file of its own");
            slot = block;
        } else if (block->label == "CERTIFICATE") {
            if (!open) open = block;
        } else {
            other = block;
        }
    }
    if (open && (!secret || request.type == KeyType::public_key)) return *open;
    if (secret) return *secret;
    if (!other) throw Error(ErrorKind::malformed, "there is no BEGIN line").with(Remedy::detect_key_format);
    throw Error(ErrorKind::malformed, "the file holds " + quoted_text(other->label) + ", not a key",
                "check the file's name");
}

/// A secret key where a public one was asked for is refused before any work is done on it.
template <class Buffer>
KeyFile read_armored_key(std::string_view text, const KeyRequest& request) {
    const Armored block = choose_block(text, request);
    if (block.label.starts_with("RSA ")) throw unsupported_key("an RSA key");
    if (block.label.starts_with("DSA ")) throw unsupported_key("a DSA key");
    if (block.label.starts_with("PGP ")) throw unknown_key("an OpenPGP key");
    if (has_marker(block.body, "Proc-Type:")) {
        throw Error(ErrorKind::unsupported,
                    "the key is encrypted in OpenSSL's old way, which edhs does not read",
                    "convert it with 'openssl pkcs8 -topk8'");
    }
    if (block.label == "OPENSSH PRIVATE KEY") return read_openssh_secret(block.decode<Secret>(), request);
    KeyFile key = read_der_key(block.decode<Buffer>(), request);
    key.format = KeyFormat::pem;
    return key;
}

template <class Buffer>
KeyFile read_any_key(ByteView saved, const KeyRequest& request) {
    const std::optional<KeyFormat> format = request.options.format;
    if (format == KeyFormat::der) return read_der_key(saved, request);
    if (format == KeyFormat::raw) return read_bare_key<Buffer>(saved, {}, request);

    const auto utf8 = decode_text<Buffer>(saved);
    const std::string_view text = trimmed(text_of(utf8));
    if (text.empty())
        throw Error(ErrorKind::malformed, "the key is empty",
                    "check the command or the variable that it came from");
    // The markers all have a blank, so the one word that most keys of a list are is spared the search.
    const bool has_words = !kIsPublic<Buffer> || text.find(' ') != text.npos || text.find('\t') != text.npos;
    if (has_words && has_prefix(text, kUntrustedComment)) return read_commented_key<Buffer>(text, request);
    if (has_words && find_armor(text) != text.npos) return read_armored_key<Buffer>(text, request);
    if (looks_like_jwk(text)) return read_jwk(text, request);
    if (has_words && looks_like_openssh_line(text)) return read_openssh_line(text, request);
    return read_bare_key<Buffer>(saved, text, request);
}

template <class Buffer>
KeyFile read_key_or_explain(ByteView saved, const KeyRequest& request) {
    try {
        return read_any_key<Buffer>(saved, request);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::malformed || error.remedy() == Remedy::take_public_half) throw;
        const Subject subject =
            request.type == KeyType::public_key ? Subject::public_key : Subject::secret_key;
        throw explain(subject, decode_text<Buffer>(saved)).value_or(error);
    }
}

template <class Buffer>
KeyFile read_key(ByteView saved, const KeyRequest& request) {
    if (saved.size() > kKeyTextLimit) {
        throw Error(ErrorKind::limit, "the limit for a key is " + std::to_string(kKeyTextLimit) + " bytes");
    }
    KeyFile key = read_key_or_explain<Buffer>(saved, request);
    check_as_named(key, request.options);
    return key;
}

void check_format_holds(const KeyFile& key, KeyFormat format) {
    const Scheme scheme = key.public_key.scheme();
    if (scheme == Scheme::ed25519 || (scheme == Scheme::p256 && format == KeyFormat::openssh)) return;
    if (protocol_of(format) != Protocol::bare || format == KeyFormat::base58 || format == KeyFormat::solana) {
        throw Error(ErrorKind::bad_argument,
                    "the format " + std::string(name(format)) + " is for ed25519" +
                        (format == KeyFormat::openssh ? " and p256" : "") + " keys, not " +
                        std::string(name(scheme)),
                    "use pem, der, jwk, hex, base64 or raw");
    }
}

}  // namespace

std::string_view name(KeyFormat format) noexcept { return kKeyFormatNames[static_cast<std::size_t>(format)]; }

KeyFile read_public_key(ByteView saved, const KeyReadOptions& options) {
    return read_key<Bytes>(saved, {options, KeyType::public_key, false});
}

void require_in_date(const KeyFile& key) {
    if (!key.valid_after && !key.valid_before) return;
    const std::string fault = trusted_key(key).out_of_date(current_time());
    if (fault.empty()) return;
    throw Error(ErrorKind::unsupported, fault, "to judge it at another time, load it as a keyring");
}

KeyFile parse_public_key(ByteView text, const KeyReadOptions& options) {
    KeyFile key = read_public_key(text, options);
    require_in_date(key);
    return key;
}

KeyFile parse_secret_key(ByteView text, const KeyReadOptions& options) {
    return read_key<Secret>(text, {options, KeyType::secret_key, options.format.has_value()});
}

KeyFile parse_key(ByteView text, std::optional<KeyType> type, const KeyReadOptions& options) {
    return read_key<Secret>(text, {options, type, type == KeyType::secret_key});
}

KeyFile load_public_key(const std::string& path, const KeyReadOptions& options) {
    const Bytes text = InputFile(path).read_all(kKeyTextLimit, "key");
    return in_file(path, [&] { return parse_public_key(text, options); });
}

KeyFile load_secret_key(const std::string& path, const KeyReadOptions& options) {
    const Secret text = InputFile(path).read_secret(kKeyTextLimit, "key");
    return in_file(path, [&] { return parse_secret_key(text, options); });
}

Bytes encode_public_key(const KeyFile& key, KeyFormat format) {
    check_format_holds(key, format);
    switch (format) {
        case KeyFormat::pem: return armor<Bytes>("PUBLIC KEY", write_spki(key.public_key), 64);
        case KeyFormat::der: return write_spki(key.public_key);
        case KeyFormat::openssh: return write_openssh_line(key);
        case KeyFormat::minisign:
        case KeyFormat::signify: return write_commented_public(key, format);
        case KeyFormat::jwk: return joined<Bytes>({write_jwk(key, {})});
        default: return write_bare_key<Bytes>(key.public_key.bytes(), format);
    }
}

Secret encode_secret_key(const KeyFile& key, KeyFormat format, ByteView passphrase) {
    if (!key.secret_key)
        throw Error(ErrorKind::bad_argument, "this is a public key, and has no secret to write");
    check_format_holds(key, format);
    const SecretKey& secret = *key.secret_key;
    check_public_half({secret.public_key()}, key.public_key.bytes());
    if (format == KeyFormat::pem || format == KeyFormat::der) {
        Secret der = write_pkcs8(secret);
        if (!passphrase.empty()) der = encrypt_pkcs8(der, passphrase);
        if (format == KeyFormat::der) return der;
        return armor<Secret>(passphrase.empty() ? "PRIVATE KEY" : "ENCRYPTED PRIVATE KEY", der, 64);
    }
    if (format == KeyFormat::openssh) return write_openssh_secret(key, passphrase);
    if (format == KeyFormat::minisign) return write_minisign_secret(key, passphrase);
    if (format == KeyFormat::signify) return write_signify_secret(key, passphrase);
    if (!passphrase.empty()) {
        throw Error(ErrorKind::bad_argument,
                    "a key in " + std::string(name(format)) + " format cannot be encrypted",
                    "use pem, der, openssh, minisign or signify");
    }
    if (format == KeyFormat::jwk) return write_jwk(key, secret.seed());
    if (format == KeyFormat::base58 || format == KeyFormat::solana) {
        return write_bare_key<Secret>(joined<Secret>({secret.seed(), secret.public_key().bytes()}), format);
    }
    return write_bare_key<Secret>(secret.seed(), format);
}

}  // namespace edhs
