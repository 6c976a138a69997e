// RFC 8032's domain separation, shared by signing and verification.
#pragma once

#include "base/hash.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// Throws `Error` unless `signature` has the length of a whole signature of `scheme`.
void check_signature_size(Scheme scheme, ByteView signature);

/// Feeds `hash` the prefix dom2(F, C) of a checked Ed25519 domain. For `pure` it is empty.
void hash_ed25519_domain(Sha512& hash, const Domain& domain);

}  // namespace edhs
