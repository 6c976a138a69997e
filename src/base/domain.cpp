#include "base/domain.hpp"

#include <string>

#include "edhs/error.hpp"

namespace edhs {

void check_domain(Scheme scheme, const Domain& domain) {
    if (domain.context.size() > 255) {
        throw Error("a context has at most 255 bytes, not " + std::to_string(domain.context.size()));
    }
    if (scheme == Scheme::p256 && (domain.variant != Variant::pure || !domain.context.empty())) {
        throw Error("P-256 signatures have no variant or context", "leave them out, or use an Ed25519 key");
    }
    if (scheme == Scheme::ed25519 && domain.variant == Variant::pure && !domain.context.empty()) {
        throw Error("pure Ed25519 has no context", "use the variant ctx or ph, or leave the context out");
    }
}

void check_signature_size(Scheme scheme, ByteView signature) {
    if (signature.size() == signature_size(scheme)) return;
    throw Error("a whole " + std::string(name(scheme)) + " signature has " +
                std::to_string(signature_size(scheme)) + " bytes, not " + std::to_string(signature.size()));
}

void hash_ed25519_domain(Sha512& hash, const Domain& domain) {
    if (domain.variant == Variant::pure) return;
    const std::uint8_t flag_and_size[] = {domain.variant == Variant::ph ? std::uint8_t{1} : std::uint8_t{0},
                                          static_cast<std::uint8_t>(domain.context.size())};
    hash.update(bytes_of("SigEd25519 no Ed25519 collisions")).update(flag_and_size).update(domain.context);
}

}  // namespace edhs
