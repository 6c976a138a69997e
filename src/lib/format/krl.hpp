// OpenSSH's key revocation lists, as `ssh-keygen -k` writes them (PROTOCOL.krl in its sources).
#pragma once

#include <set>
#include <string>

#include "edhs/types.hpp"

namespace edhs {

/// What a list says of plain keys. Certificates, which edhs never accepts, are left out.
struct Krl {
    std::set<std::string> blobs{};
    std::set<std::string> sha1{}, sha256{};  ///< Of blobs.

    [[nodiscard]] bool lists(ByteView blob) const;
};

bool is_krl(ByteView saved);
/// Throws `Error` unless all of it is understood.
Krl read_krl(ByteView saved);

}  // namespace edhs
