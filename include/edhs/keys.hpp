// Keys in the forms that other tools keep them in. See docs/formats.md.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "edhs/sign.hpp"

namespace edhs {

enum class KeyFormat : std::uint8_t {
    pem,
    der,
    hex,
    base64,
    raw,
    openssh,
    minisign,
    signify,
    jwk,
    base58,
    solana,
};

enum class KeyType : std::uint8_t { secret_key, public_key };

inline constexpr std::string_view kKeyFormatNames[] = {
    "pem", "der", "hex", "base64", "raw", "openssh", "minisign", "signify", "jwk", "base58", "solana"};
std::string_view name(KeyFormat format) noexcept;

/// The number by which minisign and signify tell keys apart.
using KeyId = std::array<std::uint8_t, 8>;
/// As minisign shows it.
std::string id_text(const KeyId& id);

/// As `ssh-keygen -l` shows it. Throws `Error` for a compressed P-256 key that is no curve point.
std::string fingerprint(const PublicKey& key);

/// What a key file holds.
struct KeyFile {
    PublicKey public_key;
    std::optional<SecretKey> secret_key{};
    KeyFormat format = KeyFormat::pem;  ///< The format that it was read in.
    bool encrypted = false;
    std::optional<KeyId> id{};  ///< Where a format needs one and there is none, it is derived from the key.
    std::string comment{};      ///< An OpenSSH key's.
    std::string kid{};          ///< A JWK's.
};

struct KeyReadOptions {
    /// Detected if empty.
    std::optional<KeyFormat> format{};
    /// The scheme of bare bytes, which otherwise goes by their length. A key of another scheme is an error.
    std::optional<Scheme> scheme{};
    /// Called once if the key is encrypted.
    std::function<Secret()> passphrase{};
};

/// The longest key text that is read.
inline constexpr std::size_t kKeyTextLimit = 65536;

// The readers take text however it was saved. They throw `Error` for anything but one key of the type asked
// for, and never quote what may be secret.

[[nodiscard]] KeyFile parse_public_key(ByteView text, const KeyReadOptions& options = {});

/// A bare seed, which looks just like a public key, is taken only if `options.format` is set.
[[nodiscard]] KeyFile parse_secret_key(ByteView text, const KeyReadOptions& options = {});

/// A key of either type. Bare bytes that could be both are taken only if `type` is set.
[[nodiscard]] KeyFile parse_key(ByteView text, std::optional<KeyType> type,
                                const KeyReadOptions& options = {});

// The writers give a whole file, and throw `Error` if the format cannot hold the key.

[[nodiscard]] Bytes encode_public_key(const KeyFile& key, KeyFormat format);

/// A JWK Set of the public halves. A key without a `kid` gets its thumbprint (RFC 7638).
[[nodiscard]] Bytes encode_jwk_set(std::span<const KeyFile> keys);

/// Encrypts the key unless `passphrase` is empty.
[[nodiscard]] Secret encode_secret_key(const KeyFile& key, KeyFormat format, ByteView passphrase = {});

}  // namespace edhs
