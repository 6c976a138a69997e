// Files that may hold many public keys.
#pragma once

#include "format/jwk_set.hpp"

namespace edhs {

/// Throws `Error` if `saved` is longer than a file of keys may be.
void check_keyring_size(ByteView saved);

/// To trust, it has at least one key.
KeySet read_keyring_file(ByteView saved, const KeyReadOptions& options, ReadTo purpose);

}  // namespace edhs
