// Keys in the forms that other tools keep them in. See docs/formats.md.
#pragma once

#include <chrono>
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

using Time = std::chrono::sys_seconds;

[[nodiscard]] inline Time current_time() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

/// RFC 3339, as in 2031-05-17T18:02:11Z or 2031-05-17T20:02:11.5+02:00. A fraction of a second is dropped.
/// Throws `Error` for any other text.
[[nodiscard]] Time parse_time(std::string_view text);
/// RFC 3339, in UTC.
[[nodiscard]] std::string format_time(Time time);

/// What a key file holds.
struct KeyFile {
    PublicKey public_key;
    std::optional<SecretKey> secret_key{};
    KeyFormat format = KeyFormat::pem;  ///< The format that it was read in.
    bool encrypted = false;
    std::optional<KeyId> id{};  ///< Where a format needs one and there is none, it is derived from the key.
    std::string comment{};      ///< An OpenSSH key's.
    std::string kid{};          ///< A JWK's.
    /// The first and the last second in which the key is good, from a certificate or a JWK.
    std::optional<Time> valid_after{}, valid_before{};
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

/// A key that is out of date is an error too. A `Keyring` judges dates at any time.
[[nodiscard]] KeyFile parse_public_key(ByteView text, const KeyReadOptions& options = {});

/// Throws that error, for a key that was read a while ago.
void require_in_date(const KeyFile& key);

/// A bare seed, which looks just like a public key, is taken only if `options.format` is set.
[[nodiscard]] KeyFile parse_secret_key(ByteView text, const KeyReadOptions& options = {});

/// A key of either type. Bare bytes that could be both are taken only if `type` is set.
[[nodiscard]] KeyFile parse_key(ByteView text, std::optional<KeyType> type,
                                const KeyReadOptions& options = {});

/// The first two, for the file at `path`.
[[nodiscard]] KeyFile load_public_key(const std::string& path, const KeyReadOptions& options = {});
[[nodiscard]] KeyFile load_secret_key(const std::string& path, const KeyReadOptions& options = {});

// The writers give a whole file, and throw `Error` if the format cannot hold the key.

[[nodiscard]] Bytes encode_public_key(const KeyFile& key, KeyFormat format);

/// Encrypts the key unless `passphrase` is empty.
[[nodiscard]] Secret encode_secret_key(const KeyFile& key, KeyFormat format, ByteView passphrase = {});

}  // namespace edhs
