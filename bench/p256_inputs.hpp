// The benchmarks' P-256 signatures. They are the same in every run, and their points are libcrypto's.
#pragma once

#include "edhs/types.hpp"

namespace edhs::bench {

struct SignedP256 {
    PublicKey key;  ///< Uncompressed.
    Bytes message;
    Bytes signature;  ///< With the low s.
};

/// Valid signatures on distinct messages of 64 bytes, by `keys` keys in rotation.
std::vector<SignedP256> p256_inputs(std::size_t count, std::size_t keys);

}  // namespace edhs::bench
