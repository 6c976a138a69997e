// ECDSA over P-256 with SHA-256, on libcrypto.
#pragma once

#include "verify/verifier_state.hpp"

namespace edhs::p256 {

/// `signature` has 64 bytes. A high s is as good as a low one.
std::unique_ptr<Verifier::State> make_verifier_state(const PublicKey& key, ByteView signature);

}  // namespace edhs::p256
