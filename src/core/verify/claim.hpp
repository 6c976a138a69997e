// An Ed25519 signature with its message hashed away.
#pragma once

#include <optional>

#include "base/uint.hpp"
#include "hash/sha2.hpp"

namespace edhs::ed25519 {

/// That s·B = R + h·A. A, R and s are as they were encoded, unchecked; h is below ℓ.
struct Claim {
    U256 key, r, s, h;
};

/// The first rule of `policy` that `claim` breaks, of those that need no curve arithmetic; or else `valid`.
Verdict screen(const Claim& claim, Policy policy);

/// All of a claim but h. `key` has 32 bytes. Throws `Error` for a signature of the wrong length or a bad
/// domain.
Claim unhashed_claim(ByteView key, ByteView signature, const Domain& domain);

/// Hashes a message, piece by piece, into the challenge h.
class ClaimBuilder {
public:
    ClaimBuilder(ByteView key, ByteView signature, const Domain& domain);

    void update(ByteView piece) { (prehash_ ? *prehash_ : hash_).update(piece); }
    Claim finish();

private:
    Claim claim_;
    Sha512 hash_;
    std::optional<Sha512> prehash_;
};

Claim make_claim(ByteView key, ByteView signature, Message message, const Domain& domain);

}  // namespace edhs::ed25519
