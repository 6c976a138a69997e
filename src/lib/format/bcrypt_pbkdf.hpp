#pragma once

#include "edhs/secret.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// OpenBSD's key derivation function, which OpenSSH and signify use, for `size` up to 1024 bytes. It indexes
/// tables by secrets, as Blowfish must, so it is not constant-time.
Secret bcrypt_pbkdf(ByteView passphrase, ByteView salt, std::uint32_t rounds, std::size_t size);

/// The most rounds that a key file may ask for: about 20 seconds' worth.
inline constexpr std::uint32_t kMostBcryptRounds = 2048;

}  // namespace edhs
