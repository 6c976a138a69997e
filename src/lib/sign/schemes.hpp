// Each scheme's side of SecretKey and sign(). Seeds have the right length, and domains are checked.
#pragma once

#include "edhs/sign.hpp"

namespace edhs {

PublicKey derive_ed25519(ByteView seed);
Bytes sign_ed25519(const SecretKey& key, Message message, const Domain& domain);

PublicKey derive_ed448(ByteView seed);
Bytes sign_ed448(const SecretKey& key, Message message, const Domain& domain);

Secret generate_p256();
PublicKey derive_p256(ByteView seed);
Bytes sign_p256(const SecretKey& key, Message message);

/// The 65-byte form of a P-256 key, or any other key as it is. Throws `Error` if that form does not exist.
PublicKey uncompressed(const PublicKey& key);

}  // namespace edhs
