#pragma once

#include "truncate/ed25519_search.hpp"

namespace edhs {

/// `untruncate` with a choice of stepping for Ed25519, for tests and benchmarks.
Recovery untruncate(const PublicKey& key, ByteView truncated, Message message,
                    const UntruncateOptions& options, ed25519::Stepping stepping);

}  // namespace edhs
