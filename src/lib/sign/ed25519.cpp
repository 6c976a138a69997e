// RFC 8032, section 5.1.6, from libsodium's constant-time scalar and base-point calls, since its own signing
// has no contexts and cannot stream. With (a, prefix) = H(seed):
//
//     r = H(dom, prefix, M),   R = r·B,   k = H(dom, R, A, M),   S = r + k·a
#include <sodium.h>

#include <algorithm>

#include "base/compiler.hpp"
#include "base/domain.hpp"
#include "sign/declassify.hpp"
#include "sign/rereadable.hpp"
#include "sign/schemes.hpp"
#include "sign/wiped.hpp"
#include "system/secret_hash.hpp"

namespace edhs {
namespace {

/// Out of line, so that tests/ctime can name this one call, which ends by branching on a zero scalar.
EDHS_NOINLINE void multiply_base_point(std::uint8_t* point, const std::uint8_t* scalar) {
    if (declassified(crypto_scalarmult_ed25519_base_noclamp(point, scalar)) != 0)
        throw Error(ErrorKind::internal, "the nonce is zero");
}

/// Passes `message` to `consume` by way of `buffer`, so that a piece holds still while it is in use even if
/// it comes from a mapped file.
template <class Consumer>
void feed_copies(Message message, std::span<std::uint8_t> buffer, Consumer consume) {
    if (Source* source = message.source()) {
        while (const std::size_t size = source->read(buffer)) consume(buffer.first(size));
    }
    for (ByteView rest = message.bytes(); !rest.empty();) {
        const std::size_t size = std::min(rest.size(), buffer.size());
        std::copy_n(rest.begin(), size, buffer.begin());
        consume(buffer.first(size));
        rest = rest.subspan(size);
    }
}

/// Out of line, and with the caller's buffer, so that its frames are small and all below the caller's.
EDHS_NOINLINE Bytes sign_in_two_passes(const SecretKey& key, Rereadable& message, const Domain& domain,
                                       std::span<std::uint8_t> buffer) {
    Wiped<64> expanded;
    SecretSha512().update(key.seed()).finish(expanded);
    expanded[0] &= 0xf8;
    expanded[31] = (expanded[31] & 0x7f) | 0x40;

    SecretSha512 nonce_hash;
    hash_ed25519_domain(nonce_hash, domain);
    SecretSha512 challenge_hash = nonce_hash;  // So the context is read only once.
    nonce_hash.update(ByteView(expanded).last(32));
    SecretSha512 nonce_hash_again = nonce_hash;
    feed_copies(message.from_start(), buffer, [&](ByteView piece) { nonce_hash.update(piece); });
    Wiped<64> nonce;
    nonce_hash.finish(nonce);

    Bytes signature(64);
    Wiped<32> r;
    crypto_core_ed25519_scalar_reduce(r.data(), nonce.data());
    multiply_base_point(signature.data(), r.data());

    // Were the message to change between the passes, one r could meet two values of k, and that reveals a.
    challenge_hash.update(declassify(ByteView(signature).first(32))).update(key.public_key().bytes());
    feed_copies(message.from_start(), buffer, [&](ByteView piece) {
        challenge_hash.update(piece);
        nonce_hash_again.update(piece);
    });
    Wiped<64> nonce_again;
    nonce_hash_again.finish(nonce_again);
    if (!same_bytes(nonce, nonce_again)) {
        throw Error(ErrorKind::changed, "the message changed while it was being signed",
                    "sign it once nothing is writing to it");
    }

    std::array<std::uint8_t, 32> k;
    Wiped<32> k_times_a;
    crypto_core_ed25519_scalar_reduce(k.data(), challenge_hash.finish().data());
    crypto_core_ed25519_scalar_mul(k_times_a.data(), k.data(), expanded.data());
    crypto_core_ed25519_scalar_add(signature.data() + 32, r.data(), k_times_a.data());
    declassify(signature);
    return signature;
}

}  // namespace

PublicKey derive_ed25519(ByteView seed) {
    const StackWiper wiper;
    std::array<std::uint8_t, 32> public_key;
    Wiped<64> pair;
    crypto_sign_ed25519_seed_keypair(public_key.data(), pair.data(), seed.data());
    return {Scheme::ed25519, declassify(public_key)};
}

Bytes sign_ed25519(const SecretKey& key, Message message, const Domain& domain) {
    SecretSha512::Digest prehash;
    if (domain.variant == Variant::ph) {
        prehash = SecretSha512::of(message);
        message = prehash;
    }
    Rereadable rereadable(message);
    std::array<std::uint8_t, 32768> buffer;
    const StackWiper wiper;
    return sign_in_two_passes(key, rereadable, domain, buffer);
}

}  // namespace edhs
