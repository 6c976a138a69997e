// A signature with nothing around it, in any of its encodings.
#pragma once

#include "trust/container.hpp"

namespace edhs {

/// It names neither its key nor its scheme, so it is read as each of `schemes`; if none fits, the first one's
/// `Error` is thrown. Unlike a container it may be binary, so it is read from the bytes as they were saved.
std::unique_ptr<Envelope> parse_bare(ByteView saved, std::span<const Scheme> schemes,
                                     const CheckOptions& options);

/// Whether `saved` is one of any scheme, whole or truncated.
bool is_bare_signature(ByteView saved);

}  // namespace edhs
