// From a signature's file to the keys that it is to be verified under.
#pragma once

#include <map>

#include "trust/container.hpp"

namespace edhs {

struct ReadSignature {
    std::unique_ptr<Envelope> envelope;
    const TrustRule* rule;                  ///< That of its protocol.
    std::vector<const TrustedKey*> keys{};  ///< Its candidates.
};

/// Holds signatures to the protocols of a keyring's keys, and to the options.
class SignatureReader {
public:
    /// `keyring` must outlive the object. Throws `Error` for an option that no key has a use for.
    SignatureReader(const Keyring& keyring, CheckOptions options);

    [[nodiscard]] const CheckOptions& options() const { return options_; }

    /// `path` is the signature's, or empty.
    [[nodiscard]] ReadSignature read(ByteView saved, std::string_view path) const;

private:
    [[nodiscard]] const TrustRule& admit(SignatureFormat format) const;
    [[nodiscard]] SignatureFormat bare_format(ByteView saved) const;

    const Keyring& keyring_;
    CheckOptions options_;
    std::map<Protocol, TrustRule> rules_;  // Of the protocols that any key takes.
};

}  // namespace edhs
