#include "scalar/halve.hpp"

#include "scalar/ed25519_scalar.hpp"
#include "scalar/ed448_scalar.hpp"
#include "scalar/euclid.hpp"

namespace edhs::ed25519 {

HalfPair<4> halve_vartime(const U256& h) { return euclid_vartime<2>(kOrder, h, 126).last_row(); }

// t0 and t1 are coprime, so if t1 is even, then t0 + k·t1 is odd for every k. That row is shortest where its
// two halves meet, at k = (r0 − t0) / (r1 + t1). Any smaller k is right too, and keeps both halves at most r0
// <= h.
//
// k is estimated from the top 63 bits of the gap g and the stride s. Cutting both at one place gives g' <= g
// and s' + 1 > s in that place's unit, so g' / (s' + 1) is never too large; and as k·r1 <= k·s <= g <= r0,
// the remainder stays positive.
HalfPair<4> halve_odd_vartime(const U256& h) {
    constexpr U256 kCurveOrder = kOrder << 3;
    const Euclid<4, 2> rows = euclid_vartime<2>(kCurveOrder, h, 128);
    if (rows.t1.w[0] % 2 == 1) return rows.last_row();

    const U256 t0 = rows.t0.words<4>(), t1 = rows.t1.words<4>();
    Word k = 0;
    if (t0 < rows.r0) {
        const U256 gap = rows.r0 - t0;
        const U256 stride = rows.r1 + t1;
        const unsigned shift = std::max(std::max(gap, stride).bit_length(), 63U) - 63;
        k = gap.bits_at(shift) / (stride.bits_at(shift) + 1);
    }
    const UInt<1> steps{{k}};
    return {rows.r0 - multiply(steps, rows.r1).words<4>(), t0 + multiply(steps, t1).words<4>(),
            !rows.negative};
}

HalfPair<4> halve_by_proposal(const U256& h, const Proposal& proposal, bool odd) {
    constexpr unsigned kLongest = 140;
    const UInt<3>& tau = odd && proposal.shorter.w[0] % 2 == 0 ? proposal.longer : proposal.shorter;
    const U256 residue = scalar_reduce(multiply(tau, h).words<8>());
    const bool negative = residue.w[3] != 0;
    const HalfPair<4> pair{negative ? kOrder - residue : residue, tau.words<4>(), negative};

    // tau·h ≡ ±rho modulo ℓ by construction. If that holds modulo 8 too, it holds modulo 8ℓ.
    const Word low_bits = tau.w[0] * h.w[0] + (negative ? pair.rho.w[0] : 0 - pair.rho.w[0]);
    const bool holds = odd ? tau.w[0] % 2 == 1 && low_bits % 8 == 0 : !tau.is_zero();
    if (holds && tau.bit_length() <= kLongest && pair.rho.bit_length() <= kLongest) return pair;
    return odd ? halve_odd_vartime(h) : halve_vartime(h);
}

}  // namespace edhs::ed25519

namespace edhs::ed448 {

HalfPair<7> halve_vartime(const Scalar& h) { return euclid_vartime<4>(kOrder, h, 223).last_row(); }

}  // namespace edhs::ed448
