// From a signature's file to the keys that it is to be verified under.
#pragma once

#include <map>

#include "trust/container.hpp"

namespace edhs {

struct ReadSignature {
    std::unique_ptr<Envelope> envelope;
    std::vector<const TrustedKey*> keys{};  ///< Its candidates that take its protocol.
};

/// Holds signatures to the protocols of a keyring's keys, and to the options.
class SignatureReader {
public:
    /// Throws `Error` for an option that no key has a use for.
    SignatureReader(Keyring keyring, CheckOptions options);

    [[nodiscard]] const Keyring& keyring() const { return keyring_; }
    [[nodiscard]] const CheckOptions& options() const { return options_; }

    [[nodiscard]] ReadSignature read(ByteView saved) const;

private:
    [[nodiscard]] bool takes(const TrustedKey& key, Protocol protocol) const;
    [[nodiscard]] std::span<const Scheme> admit(SignatureFormat format) const;
    [[nodiscard]] SignatureFormat bare_format(ByteView saved) const;

    Keyring keyring_;
    CheckOptions options_;
    std::map<Protocol, std::vector<Scheme>> schemes_;  // Of the keys that take each protocol, if any do.
};

}  // namespace edhs
