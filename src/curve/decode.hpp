// From encodings to Ed25519 points, several at a time.
#pragma once

#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_points.hpp"
#include "field/power.hpp"

namespace edhs::inline EDHS_ISA {

/// Writes the points (x, y) of the first `count` lanes, negated where the lane's bit of `negated` is set.
template <class R, unsigned X, unsigned Y>
void store_affine(const Fe<R, X>& x, const Fe<R, Y>& y, unsigned negated, std::size_t count,
                  ed25519::Affine* out) {
    const auto t2d = x * y * broadcast<R>(ed25519::kTwoD);
    const Packed<R::kLanes> values[] = {pack(y - x), pack(y + x), pack(t2d), pack(-t2d)};
    for (unsigned lane = 0; lane < R::kLanes && lane < count; ++lane) {
        for (unsigned i = 0; i < 4; ++i) out[lane].set_lane(i ^ (negated >> lane & 1), values[i].lane(lane));
    }
}

/// Decodes up to K points for each lane of R. It takes y modulo p, and ignores the sign of x = 0: whether
/// such encodings are allowed is for the policy to say. Where `on_curve` is false the point means nothing.
///
/// x² = u/v with u = y² − 1 and v = dy² + 1, and v is never 0. Since p ≡ 5 mod 8, r = u·(uv)^((p − 5)/8) has
/// v·r² = u·(uv)^((p − 1)/4). That is u or −u if u/v is a square, and then x is r or r·√−1.
template <class R, unsigned K>
void decode_group(const U256* encodings, std::size_t count, ed25519::Affine* points, bool* on_curve) {
    constexpr unsigned kLanes = R::kLanes;
    const Fe<R> one = broadcast<R>({{1}});
    Chains<R, K> y, u, v, uv;
    for (unsigned k = 0; k < K; ++k) {
        Packed<kLanes> packed{};
        for (unsigned lane = 0; lane < kLanes && k * kLanes + lane < count; ++lane) {
            packed.set_lane(lane, encodings[k * kLanes + lane]);
            packed.rows[3][lane] &= ~Word{0} >> 1;
        }
        y.v[k] = unpack<R>(packed);
        const auto yy = square(y.v[k]);
        u.v[k] = carried(yy - one);
        v.v[k] = carried(yy * broadcast<R>(ed25519::kD) + one);
        uv.v[k] = carried(u.v[k] * v.v[k]);
    }

    const Chains<R, K> power = power_p58(uv);

    for (unsigned k = 0, first = 0; k < K && first < count; ++k, first += kLanes) {
        const auto r = as_factor(u.v[k] * power.v[k]);
        const auto vrr = v.v[k] * square(r);
        const Packed<kLanes> minus_u = pack(vrr - u.v[k]), plus_u = pack(vrr + u.v[k]);
        Packed<kLanes> corrections;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            corrections.set_lane(lane, minus_u.lane(lane).is_zero() ? U256{{1}} : ed25519::kSqrtMinusOne);
        }
        const auto x = r * unpack<R>(corrections);
        const Packed<kLanes> canonical_x = pack(x);
        unsigned negated = 0;
        for (unsigned lane = 0; lane < kLanes && first + lane < count; ++lane) {
            on_curve[first + lane] = minus_u.lane(lane).is_zero() || plus_u.lane(lane).is_zero();
            const Word wrong_sign = (canonical_x.rows[0][lane] & 1) ^ (encodings[first + lane].w[3] >> 63);
            negated |= static_cast<unsigned>(wrong_sign) << lane;
        }
        store_affine(x, y.v[k], negated, count - first, points + first);
    }
}

}  // namespace edhs::inline EDHS_ISA
