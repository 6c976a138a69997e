// OpenSSH's public keys in binary, as they stand in its lines, signatures and revocation lists.
#pragma once

#include "edhs/keys.hpp"
#include "format/fields.hpp"

namespace edhs {

struct SshKey {
    PublicKey key;
    std::optional<std::string> application{};  ///< A security key's (PROTOCOL.u2f in OpenSSH's sources).
};

/// These throw an `Error` of the kind `unsupported` for a certificate, and for other algorithms.
SshKey take_ssh_key(FieldReader& fields);
SshKey read_ssh_blob(ByteView blob);
/// The key itself. A security key is unsupported, for it signs more than it is given.
PublicKey plain_key(const SshKey& key);

Bytes write_ssh_blob(const SshKey& key);
std::string_view ssh_type_of(ByteView blob);
std::string ssh_fingerprint(ByteView blob);

/// The blobs within a certificate (PROTOCOL.certkeys). Nothing else in it is checked.
struct SshCertificate {
    Bytes key, authority;
};
/// Nothing if `blob` is no certificate.
std::optional<SshCertificate> read_ssh_certificate(ByteView blob);

}  // namespace edhs
