// Ed25519 signatures to truncate, none of them made by our own code.
#pragma once

#include <sodium.h>

#include "hash/sha2.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "tables/generator/edwards.hpp"
#include "truncate/untruncate.hpp"

namespace edhs::test {

struct Case {
    PublicKey key;
    Bytes message;
    Bytes signature;

    [[nodiscard]] bool is_recovered(ByteView wire, const UntruncateOptions& options,
                                    Strategy strategy = Strategy::whole) const {
        const Recovery recovery = untruncate(key, wire, message, options, strategy).value();
        return recovery.verdict == Verdict::valid && std::ranges::equal(recovery.signature, signature);
    }

    /// With ones in the dropped bits.
    [[nodiscard]] bool is_recovered(const UntruncateOptions& options,
                                    Strategy strategy = Strategy::whole) const {
        Bytes wire = signature;
        for (unsigned bit = 512 - *options.bits; bit < 512; ++bit)
            wire[bit / 8] |= std::uint8_t(1U << bit % 8);
        return is_recovered(wire, options, strategy);
    }
};

inline Case signed_by_libsodium(Random& random) {
    Bytes key(32), secret(64), signature(64), message = random.bytes(random.below(80) + 1);
    crypto_sign_seed_keypair(key.data(), secret.data(), random.bytes(32).data());
    crypto_sign_detached(signature.data(), nullptr, message.data(), message.size(), secret.data());
    return {{Scheme::ed25519, key}, message, signature};
}

/// Under the identity as key, which the policy rfc8032 allows, R = S·B is valid for any S.
inline Case with_scalar(const mpz_class& s) {
    Bytes identity(32), signature(64);
    identity[0] = signature[0] = 1;
    from_mpz<4>(s).store(&signature[32]);
    if (s != 0) REQUIRE(crypto_scalarmult_ed25519_base_noclamp(signature.data(), &signature[32]) == 0);
    return {{Scheme::ed25519, identity}, {}, signature};
}

inline Bytes encoded(const model::Point& point) {
    Bytes bytes(32);
    from_mpz<4>(point.y + (point.x % 2 << 255)).store(bytes.data());
    return bytes;
}

/// A signature whose key and R have the given multiples of a point of order 8 added to them.
inline Case with_torsion(int in_key, int in_r) {
    const model::Curve& curve = model::ed25519();
    const model::Point t8 =
        curve.lift(mpz_class("05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826", 16), false)
            .value();
    const int secret = 1234567, nonce = 7654321;
    const Bytes key = encoded(curve.add(curve.multiply(secret, curve.base), curve.multiply(in_key, t8)));
    Bytes signature = encoded(curve.add(curve.multiply(nonce, curve.base), curve.multiply(in_r, t8)));
    const auto digest = Sha512().update(signature).update(key).finish();
    signature.resize(64);
    from_mpz<4>((nonce + to_mpz(UInt<8>::load(digest.data())) * secret) % curve.order).store(&signature[32]);
    return {{Scheme::ed25519, key}, {}, signature};
}

}  // namespace edhs::test
