#pragma once

#include "edhs/batch.hpp"
#include "verify/claim.hpp"

namespace edhs::ed25519 {

/// make_claim for each of the entries at `places`. Short pure messages are hashed several at a time.
std::vector<Claim> make_claims(std::span<const BatchEntry> entries, std::span<const std::size_t> places);

}  // namespace edhs::ed25519
