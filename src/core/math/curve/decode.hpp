// From encodings to Ed25519 points, several at a time.
#pragma once

#include "curve/affine.hpp"
#include "field/power.hpp"

namespace edhs::inline EDHS_ISA {

/// Decodes up to K points for each lane of R. It takes y modulo p, and ignores the sign of x = 0: whether
/// such encodings are allowed is for the policy to say. Where `on_curve` is false the point means nothing.
///
/// x² = u/v with u = y² − 1 and v = dy² + 1, and v is never 0. Since p ≡ 5 mod 8, r = u·(uv)^((p − 5)/8) has
/// v·r² = u·(uv)^((p − 1)/4). That is u or −u if u/v is a square, and then x is r or r·√−1.
template <class R, unsigned K>
void decode_group(const U256* encodings, std::size_t count, ed25519::Affine* points, bool* on_curve) {
    using Lanes = typename R::Lanes;
    constexpr unsigned kLanes = R::kLanes;
    const Fe<R> one = broadcast<R>({{1}});
    Chains<R, K> y, u, v;
    Lanes signs[K];
    for (unsigned k = 0, first = 0; k < K; ++k, first += kLanes) {
        const Word* rows[kLanes];
        for (unsigned lane = 0; lane < kLanes; ++lane)
            rows[lane] = encodings[first + lane < count ? first + lane : 0].w;
        Lanes words[4];
        load_columns(rows, 0, words);
        signs[k] = words[3] >> 63;
        words[3] &= ~Word{0} >> 1;
        Packed<kLanes> packed;
        std::memcpy(&packed, words, sizeof packed);
        y.v[k] = from_words<R>(packed);
    }
    const Chains<R, K> yy = times(y, y), dyy = times(yy, ed25519::kD);
    for (unsigned k = 0; k < K; ++k) {
        u.v[k] = carried(yy.v[k] - one);
        v.v[k] = carried(dyy.v[k] + one);
    }

    Chains<R, K> r = times(u, power_p58(times(u, v))), other = times(r, ed25519::kSqrtMinusOne);
    const Chains<R, K> vrr = square_then_multiply(r, 1, v);

    for (unsigned k = 0, first = 0; k < K && first < count; ++k, first += kLanes) {
        const Lanes is_r = where_zero(carried(vrr.v[k] - u.v[k])),
                    is_other = where_zero(carried(vrr.v[k] + u.v[k]));
        Fe<R>& x = r.v[k];
        swap_where(is_other, x, other.v[k]);

        Lanes limbs[5];
        R::to_radix51(x.limbs, limbs);
        Fe<R> opposite = carried(-x);
        swap_where(0 - ((limbs[0] & 1) ^ signs[k]), x, opposite);
        store_affine(x, y.v[k], points + first, count - first);

        const Lanes is_root = is_r | is_other;
        Word found[kLanes];
        std::memcpy(found, &is_root, sizeof found);
        for (unsigned lane = 0; lane < kLanes && first + lane < count; ++lane)
            on_curve[first + lane] = found[lane] != 0;
    }
}

}  // namespace edhs::inline EDHS_ISA
