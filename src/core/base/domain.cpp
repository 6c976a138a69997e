#include "base/domain.hpp"

#include <string>

#include "edhs/error.hpp"

namespace edhs {

void check_domain(Scheme scheme, const Domain& domain) {
    if (domain.context.size() > 255) {
        throw Error(ErrorKind::limit,
                    "a context has at most 255 bytes, not " + std::to_string(domain.context.size()));
    }
    if (scheme == Scheme::p256 && (domain.variant != Variant::pure || !domain.context.empty())) {
        throw Error(ErrorKind::bad_argument, "P-256 signatures have no variant or context",
                    "leave them out, or use an Ed25519 key");
    }
    if (scheme == Scheme::ed25519 && domain.variant == Variant::pure && !domain.context.empty()) {
        throw Error(ErrorKind::bad_argument, "pure Ed25519 has no context",
                    "use the variant ctx or ph, or leave the context out");
    }
}

void check_signature_size(Scheme scheme, ByteView signature) {
    if (signature.size() == signature_size(scheme)) return;
    throw Error(ErrorKind::malformed, "a whole " + std::string(name(scheme)) + " signature has " +
                                          std::to_string(signature_size(scheme)) + " bytes, not " +
                                          std::to_string(signature.size()));
}

void check_options(Scheme scheme, const VerifyOptions& options) {
    check_domain(scheme, options.domain);
    const bool has_policy = options.policy != Policy::standard;
    if (scheme == Scheme::ed25519 || (!has_policy && options.method == Method::automatic)) return;
    throw Error(ErrorKind::bad_argument,
                std::string(has_policy ? "a policy" : "a method") + " is for Ed25519, and this key is " +
                    std::string(name(scheme)),
                "leave it out");
}

}  // namespace edhs
