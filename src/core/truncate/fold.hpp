// Three bits carried in R's component of small order, which is the identity in what any signer makes.
#pragma once

#include "base/uint.hpp"
#include "edhs/types.hpp"

namespace edhs::ed25519 {

inline constexpr unsigned kFoldedBits = 3;

/// The encoding of R + g·T8, for g below 8. Throws `Error` unless R is the canonical encoding of a point in
/// the subgroup of order ℓ.
U256 fold(const U256& r, unsigned g);

/// Whether `r` is such an encoding, as one string of 32 bytes in 16 is.
bool is_signers_r(const U256& r);

struct Unfolded {
    Verdict verdict;  ///< `valid`, unless the encoding is not canonical or is no point.
    U256 r{};
    unsigned g = 0;
};

/// The inverse of `fold`.
Unfolded unfold(const U256& folded);

/// The same in place, on a signature of whose S the lowest `known` bits count. R is restored, g
/// goes above those bits, and `known` grows.
Verdict unfold(std::span<std::uint8_t, 64> signature, unsigned& known);

}  // namespace edhs::ed25519
