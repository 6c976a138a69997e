// Secret keys and signing, on libsodium and libcrypto. Everything here may be called from many threads.
#pragma once

#include "edhs/error.hpp"
#include "edhs/message.hpp"
#include "edhs/secret.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// The length of a seed: 57 bytes for Ed448, else 32 (for P-256, the big-endian scalar).
constexpr std::size_t seed_size(Scheme scheme) noexcept { return scheme == Scheme::ed448 ? 57 : 32; }

/// A seed and the public key derived from it. There is no way to supply the public key, because signing with
/// a wrong one reveals the secret.
class SecretKey {
public:
    /// Throws `Error` for a seed of the wrong length, or a P-256 scalar that is out of range.
    SecretKey(Scheme scheme, ByteView seed);

    /// A fresh key from the system's generator.
    static SecretKey generate(Scheme scheme = Scheme::ed25519);

    [[nodiscard]] Scheme scheme() const noexcept { return public_key_.scheme(); }
    /// For P-256, in the uncompressed form.
    [[nodiscard]] const PublicKey& public_key() const noexcept { return public_key_; }
    [[nodiscard]] ByteView seed() const noexcept { return seed_; }

private:
    Secret seed_;
    PublicKey public_key_;
};

/// A signature of `signature_size(key.scheme())` bytes. Throws `Error` for a domain that the scheme lacks.
///
/// Ed25519, unless prehashed, reads the message twice and throws if it has changed; a long stream that cannot
/// rewind is first copied to an unlinked file in TMPDIR. Ed448 holds the message in memory, up to 256 MiB,
/// and needs OpenSSL 3.2 for a context or a prehash. P-256 is ECDSA with SHA-256, a random nonce and the low
/// s.
[[nodiscard]] Bytes sign(const SecretKey& key, Message message, const Domain& domain = {});

}  // namespace edhs
