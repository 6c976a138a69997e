// The halving algorithms of "Accelerating EdDSA Signature Verification with Faster Scalar Size Halving"
// (ElSheikh, Keskinkurt Paksoy, Cenk and Hasan), to compare with scalar/halve.hpp. See docs/papers.md.
//
// Each takes h < ℓ and gives tau·h ≡ ±rho modulo ℓ: Ed25519's order for N = 4 words, and Ed448's for N = 7.
#pragma once

#include "scalar/ed25519_scalar.hpp"
#include "scalar/ed448_scalar.hpp"
#include "scalar/half_pair.hpp"

namespace edhs::bench {

template <std::size_t N>
inline constexpr UInt<N> kGroupOrder = N == 4 ? ed25519::kOrder.words<N>() : ed448::kOrder.words<N>();

/// hEEA_approx_q, the paper's Algorithm 4.
template <std::size_t N>
HalfPair<N> halve_heea(const UInt<N>& h);

/// Pornin's form of Lagrange's lattice reduction, Algorithm 2.
template <std::size_t N>
HalfPair<N> halve_lagrange(const UInt<N>& h);

/// Euclid's algorithm on GMP's division, Algorithm 1 stopped half-way.
template <std::size_t N>
HalfPair<N> halve_division(const UInt<N>& h);

/// hSIZE_HGCD, Algorithm 5: a half GCD down to N/2 + 1 words, and then divisions.
template <std::size_t N>
HalfPair<N> halve_hgcd(const UInt<N>& h);

/// Appendix B's improvements: the half GCD goes down to two words; and then the divisions are left out too,
/// so that rho may have 128 bits.
HalfPair<4> halve_hgcd_1(const U256& h);
HalfPair<4> halve_hgcd_2(const U256& h);

/// The loops that the first two take on h.
template <std::size_t N>
unsigned heea_steps(const UInt<N>& h);
template <std::size_t N>
unsigned lagrange_steps(const UInt<N>& h);

}  // namespace edhs::bench
