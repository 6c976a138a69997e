// From the bytes of a P-256 key to its point, and the generator's comb.
#pragma once

#include <optional>

#include "backend/p256_kernels.hpp"
#include "edhs/types.hpp"

namespace edhs::p256 {

/// The point of each SEC 1 encoding of 33 or 65 bytes, if it has one. Compressed keys share lanes.
std::vector<std::optional<Affine>> decode_keys(const P256Kernels& kernels, std::span<const ByteView> keys);

/// Made at the first call, in about the time of three verifications.
const Comb& generator_comb();

}  // namespace edhs::p256
