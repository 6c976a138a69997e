// Files that may hold many public keys.
#pragma once

#include "edhs/keyring.hpp"

namespace edhs {

struct KeyringFile {
    std::vector<TrustedKey> keys;  ///< At least one.
    std::size_t passed_over = 0;
};

KeyringFile read_keyring_file(ByteView saved, const KeyReadOptions& options);

}  // namespace edhs
