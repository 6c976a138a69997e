#include "scalar/halve.hpp"

#include "scalar/ed25519_scalar.hpp"
#include "scalar/ed448_scalar.hpp"
#include "scalar/euclid.hpp"

namespace edhs::ed25519 {

HalfPair<4> halve_vartime(const U256& h) { return euclid_vartime<2>(kOrder, h, 126).last_row(); }

// t0 and t1 are coprime, so if t1 is even, then t0 + k·t1 is odd for every k. That row is shortest where its
// two halves meet, at k = (r0 − t0) / (r1 + t1). Any smaller k is right too, and keeps both halves at most r0
// <= h.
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

}  // namespace edhs::ed25519

namespace edhs::ed448 {

HalfPair<7> halve_vartime(const Scalar& h) { return euclid_vartime<4>(kOrder, h, 223).last_row(); }

}  // namespace edhs::ed448
