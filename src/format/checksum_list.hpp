// The lists that `sha256sum --tag` and BSD's `sha256` write, and that signify signs.
#pragma once

#include "format/envelope.hpp"

namespace edhs {

inline constexpr std::size_t kChecksumListLimit = 16 << 20;

struct Checksum {
    std::string path;
    Prehash hash;
    Bytes digest;
};

/// Lines of "SHA256 (PATH) = DIGEST", or SHA512, in hex or base64; or of sha256sum's plain "DIGEST  PATH".
/// Throws `Error` for any other line that is not blank, and for a list without entries.
std::vector<Checksum> parse_checksum_list(ByteView saved);

}  // namespace edhs
