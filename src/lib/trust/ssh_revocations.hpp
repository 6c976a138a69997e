// Keys that are revoked by OpenSSH's names for them. The interface keeps SHA-1 and the decompression of
// points, which are libcrypto's, out of what is built for WebAssembly.
#pragma once

#include "edhs/keyring.hpp"

namespace edhs {

class Keyring::SshRevocations {
public:
    SshRevocations() = default;
    SshRevocations(const SshRevocations&) = delete;
    SshRevocations& operator=(const SshRevocations&) = delete;
    virtual ~SshRevocations() = default;

    [[nodiscard]] virtual bool lists(const TrustedKey& key) const = 0;
    [[nodiscard]] virtual bool lists_blob(ByteView blob) const = 0;
};

}  // namespace edhs
