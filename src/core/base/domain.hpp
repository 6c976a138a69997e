// RFC 8032's domain separation, shared by signing and verification.
#pragma once

#include <optional>

#include "edhs/verify.hpp"

namespace edhs {

/// What a user's two options mean, in every front end. An empty context is no context; any other makes the
/// variant `ctx` unless one is named.
inline Domain domain_of(std::optional<Variant> variant, ByteView context) {
    return {variant.value_or(context.empty() ? Variant::pure : Variant::ctx), context};
}

/// Throws `Error` unless `signature` has the length of a whole signature of `scheme`.
void check_signature_size(Scheme scheme, ByteView signature);

/// Throws `Error` for an option that `scheme` has no use for: a policy or a method but for Ed25519, or a
/// domain that it lacks. With several keys, ask for their leading scheme.
void check_options(Scheme scheme, const VerifyOptions& options);

/// Feeds `hash` the prefix dom2(F, C) of a checked Ed25519 domain. For `pure` it is empty.
template <class Sha512Hash>
void hash_ed25519_domain(Sha512Hash& hash, const Domain& domain) {
    if (domain.variant == Variant::pure) return;
    const std::uint8_t flag_and_size[] = {domain.variant == Variant::ph ? std::uint8_t{1} : std::uint8_t{0},
                                          static_cast<std::uint8_t>(domain.context.size())};
    hash.update(bytes_of("SigEd25519 no Ed25519 collisions")).update(flag_and_size).update(domain.context);
}

}  // namespace edhs
