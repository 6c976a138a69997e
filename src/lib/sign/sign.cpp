#include "edhs/sign.hpp"

#include "base/domain.hpp"
#include "base/random.hpp"
#include "sign/schemes.hpp"

namespace edhs {
namespace {

PublicKey derive_public_key(Scheme scheme, ByteView seed) {
    if (seed.size() != seed_size(scheme)) {
        throw Error(ErrorKind::malformed, "a secret " + std::string(name(scheme)) + " key has " +
                                              std::to_string(seed_size(scheme)) + " bytes, not " +
                                              std::to_string(seed.size()));
    }
    if (scheme == Scheme::ed25519) return derive_ed25519(seed);
    return scheme == Scheme::ed448 ? derive_ed448(seed) : derive_p256(seed);
}

}  // namespace

SecretKey::SecretKey(Scheme scheme, ByteView seed)
    : seed_(seed.begin(), seed.end()), public_key_(derive_public_key(scheme, seed_)) {}

SecretKey SecretKey::generate(Scheme scheme) {
    if (scheme == Scheme::p256) return {scheme, generate_p256()};
    Secret seed(seed_size(scheme));
    fill_random(seed);
    return {scheme, seed};
}

Bytes sign(const SecretKey& key, Message message, const Domain& domain) {
    if (key.seed().empty()) throw Error(ErrorKind::bad_argument, "the secret key was moved from");
    check_domain(key.scheme(), domain);
    if (key.scheme() == Scheme::ed25519) return sign_ed25519(key, message, domain);
    return key.scheme() == Scheme::ed448 ? sign_ed448(key, message, domain) : sign_p256(key, message);
}

}  // namespace edhs
