// Each key format's reader and writer, behind edhs/keys.hpp. Readers take UTF-8 text or decoded bytes.
#pragma once

#include "edhs/keys.hpp"
#include "format/jwk_set.hpp"
#include "format/scan.hpp"

namespace edhs {

/// What the caller of a reader wants.
struct KeyRequest {
    const KeyReadOptions& options;
    std::optional<KeyType> type;  ///< Empty for either.
    bool takes_bare_seed;

    /// Throws unless a key of the type `found` will do. Readers call it before they do any work on a secret.
    void accept(KeyType found) const;
    [[nodiscard]] Secret passphrase() const;
};

/// What `read` gives. Its `Error` gets the file's name.
auto in_file(const std::string& name, auto read) {
    try {
        return read();
    } catch (const Error& error) {
        throw error.in(name);
    }
}

/// `parse_public_key`, whatever the key's dates.
KeyFile read_public_key(ByteView saved, const KeyReadOptions& options);

/// Throws if the caller named another format or scheme than the key has.
void check_as_named(const KeyFile& key, const KeyReadOptions& options);

KeyFile secret_key_file(Scheme scheme, ByteView seed, KeyFormat format);
/// Throws unless the public half that was stored with a secret key is the one that the seed gives.
void check_public_half(const KeyFile& key, ByteView stored);

/// What the readers make of a public key's bytes. Refuses X9.62's hybrid form of a P-256 point.
KeyFile public_key_file(Scheme scheme, ByteView bytes, KeyFormat format);

Error wrong_passphrase();
/// Throws if a file asks for more than `limit` of `what` from a key derivation function.
void check_kdf_cost(std::uint64_t cost, std::uint64_t limit, const char* what);

// pkix.cpp: PKCS#8, SEC 1, SubjectPublicKeyInfo and X.509, told apart by their structure.
KeyFile read_der_key(ByteView der, const KeyRequest& request);
Bytes write_spki(const PublicKey& key);
Secret write_pkcs8(const SecretKey& key);

// pkix_libcrypto.cpp
struct Certificate {
    Bytes spki;
    Time not_before, not_after;
};
Certificate read_certificate(ByteView der);
Secret decrypt_pkcs8(ByteView der, const KeyRequest& request);
Secret encrypt_pkcs8(ByteView der, ByteView passphrase);

// bare_key.cpp: hex, base64, base58, Solana's arrays and raw bytes. `Buffer` holds the decoded bytes.
template <class Buffer>
KeyFile read_bare_key(ByteView saved, std::string_view text, const KeyRequest& request);
template <class Buffer>
Buffer write_bare_key(ByteView bytes, KeyFormat format);

// openssh_key.cpp
KeyFile read_openssh_secret(ByteView bytes, const KeyRequest& request);
Bytes write_openssh_line(const KeyFile& key);
Secret write_openssh_secret(const KeyFile& key, ByteView passphrase);

// openssh_line.cpp
bool looks_like_openssh_line(std::string_view text);
KeyFile read_openssh_line(std::string_view text, const KeyRequest& request);

// minisign_key.cpp: minisign and signify, whose public keys differ in their comments alone.
inline constexpr std::string_view kUntrustedComment = "untrusted comment:";
template <class Buffer>
KeyFile read_commented_key(std::string_view text, const KeyRequest& request);
KeyFile read_minisign_bytes(ByteView bytes, const KeyRequest& request);
Bytes write_commented_public(const KeyFile& key, KeyFormat format);
Secret write_minisign_secret(const KeyFile& key, ByteView passphrase);
Secret write_signify_secret(const KeyFile& key, ByteView passphrase);
/// The first eight of `bytes`.
KeyId key_id_from(ByteView bytes);
/// Its own, or else one that depends on its public key alone.
KeyId id_of(const KeyFile& key);

// jwk.cpp
inline bool looks_like_jwk(std::string_view text) {
    return has_prefix(text, "{") && has_marker(text, "\"kty\"");
}
KeyFile read_jwk(std::string_view text, const KeyRequest& request);
/// The text of the string member "d", or nothing. The JSON parser must not see it, for it branches on it.
std::string_view find_jwk_secret(std::string_view text);
/// The members of a public key, without the braces around them.
std::string jwk_members(const TrustedKey& key);
/// RFC 7638's.
std::string jwk_thumbprint(const PublicKey& key);
/// `seed` is empty for a public key.
Secret write_jwk(const KeyFile& key, ByteView seed);

}  // namespace edhs
