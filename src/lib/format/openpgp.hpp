// OpenPGP's signatures, which edhs does not read, but must know: gpg too calls them FILE.sig.
#pragma once

#include "edhs/types.hpp"

namespace edhs {

/// Whether `file` has a signature's armour, or is nothing but signature packets (RFC 9580, section 4.2).
[[nodiscard]] bool is_openpgp_signature(ByteView file);

/// Whether `file` has nothing besides: no signed message, and no text around the armour.
[[nodiscard]] bool is_detached_openpgp_signature(ByteView file);

}  // namespace edhs
