// RFC 8032, section 5.1.6, from libsodium's constant-time scalar and base-point calls, since its own signing
// has no contexts and cannot stream. With (a, prefix) = H(seed):
//
//     r = H(dom, prefix, M),   R = r·B,   k = H(dom, R, A, M),   S = r + k·a
#include <sodium.h>

#include "base/compiler.hpp"
#include "base/domain.hpp"
#include "sign/declassify.hpp"
#include "sign/rereadable.hpp"
#include "sign/schemes.hpp"

namespace edhs {
namespace {

/// A value that lasts for one signature. A `Secret` would cost more than the signature does.
template <std::size_t Size>
struct Wiped : std::array<std::uint8_t, Size> {
    ~Wiped() { sodium_memzero(this->data(), Size); }
};

/// Out of line, so that tests/ctime can name this one call, which ends by branching on a zero scalar.
EDHS_NOINLINE void multiply_base_point(std::uint8_t* point, const std::uint8_t* scalar) {
    if (declassified(crypto_scalarmult_ed25519_base_noclamp(point, scalar)) != 0)
        throw Error("the nonce is zero");
}

Bytes sign_in_two_passes(const SecretKey& key, Rereadable& message, const Domain& domain) {
    Wiped<64> expanded;
    Sha512().update(key.seed()).finish(expanded);
    expanded[0] &= 0xf8;
    expanded[31] = (expanded[31] & 0x7f) | 0x40;

    Sha512 nonce_hash;
    hash_ed25519_domain(nonce_hash, domain);
    nonce_hash.update(ByteView(expanded).last(32));
    Sha512 nonce_hash_again = nonce_hash;
    message.from_start().feed([&](ByteView piece) { nonce_hash.update(piece); });
    Wiped<64> nonce;
    nonce_hash.finish(nonce);

    Bytes signature(64);
    Wiped<32> r;
    crypto_core_ed25519_scalar_reduce(r.data(), nonce.data());
    multiply_base_point(signature.data(), r.data());

    // Were a stream to change between the passes, one r could meet two values of k, and that reveals a.
    Sha512 challenge_hash;
    hash_ed25519_domain(challenge_hash, domain);
    challenge_hash.update(declassify(ByteView(signature).first(32))).update(key.public_key().bytes());
    const Message second_pass = message.from_start();
    const bool may_change = second_pass.source() != nullptr;
    second_pass.feed([&](ByteView piece) {
        challenge_hash.update(piece);
        if (may_change) nonce_hash_again.update(piece);
    });
    if (may_change) {
        Wiped<64> nonce_again;
        nonce_hash_again.finish(nonce_again);
        if (!same_bytes(nonce, nonce_again)) {
            throw Error("the message changed while it was being signed",
                        "sign it once nothing is writing to it");
        }
    }

    std::array<std::uint8_t, 32> k;
    Wiped<32> k_times_a;
    crypto_core_ed25519_scalar_reduce(k.data(), challenge_hash.finish().data());
    crypto_core_ed25519_scalar_mul(k_times_a.data(), k.data(), expanded.data());
    crypto_core_ed25519_scalar_add(signature.data() + 32, r.data(), k_times_a.data());
    sodium_stackzero(4096);
    declassify(signature);
    return signature;
}

}  // namespace

PublicKey derive_ed25519(ByteView seed) {
    std::array<std::uint8_t, 32> public_key;
    Wiped<64> pair;
    crypto_sign_ed25519_seed_keypair(public_key.data(), pair.data(), seed.data());
    sodium_stackzero(4096);
    return {Scheme::ed25519, declassify(public_key)};
}

Bytes sign_ed25519(const SecretKey& key, Message message, const Domain& domain) {
    Sha512::Digest prehash;
    if (domain.variant == Variant::ph) {
        prehash = Sha512::of(message);
        message = prehash;
    }
    Rereadable rereadable(message);
    return sign_in_two_passes(key, rereadable, domain);
}

}  // namespace edhs
