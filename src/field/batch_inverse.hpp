// Many inverses for the price of one, in either field of the truncation search.
//
// A field F, as this file and the walks see it, has:
//   kLanes, Value          Value holds kLanes elements, takes + − * and square(), and can be stored
//   keep(x)                any result of those as a Value
//   load(Packed), store(x) from and to integers below p
//   keys(x, out)           kLanes words, each of which depends on its element alone
//   Narrow                 the same field with one lane, which also has invert(integer)
#pragma once

#include "field/packed.hpp"

namespace edhs::inline EDHS_ISA {

/// `x` in every lane.
template <class F>
EDHS_INLINE typename F::Value splat(const U256& x) {
    Packed<F::kLanes> packed;
    EDHS_UNROLL
    for (unsigned lane = 0; lane < F::kLanes; ++lane) packed.set_lane(lane, x);
    return F::load(packed);
}

template <class F, class Denominator, class Consumer>
bool for_each_inverse(std::size_t count, typename F::Value* products, Denominator denominator,
                      Consumer consume);

/// Inverts every lane, unless one is zero.
template <class F>
EDHS_NOINLINE bool invert_lanes(typename F::Value& x) {
    Packed<F::kLanes> packed = F::store(x);
    if constexpr (F::kLanes == 1) {
        if (packed.lane(0).is_zero()) return false;
        packed.set_lane(0, F::invert(packed.lane(0)));
    } else {
        using Narrow = typename F::Narrow;
        typename Narrow::Value products[F::kLanes];
        const auto lane = [&](std::size_t i) { return splat<Narrow>(packed.lane(static_cast<unsigned>(i))); };
        const auto set_lane = [&](std::size_t i, const auto& inverse) {
            packed.set_lane(static_cast<unsigned>(i), Narrow::store(inverse).lane(0));
        };
        if (!for_each_inverse<Narrow>(F::kLanes, products, lane, set_lane)) return false;
    }
    x = F::load(packed);
    return true;
}

/// Calls `consume(i, 1/denominator(i))` for i from count − 1 down to 0; or, if any lane of any denominator is
/// zero, returns false at once. `products` is room for `count` values, and `count` is not 0.
///
/// Montgomery's trick: with P_i the product of the first i denominators, 1/d_i = P_i/P_(i+1) and
/// 1/P_i = d_i/P_(i+1). That is three multiplications for each.
template <class F, class Denominator, class Consumer>
bool for_each_inverse(std::size_t count, typename F::Value* products, Denominator denominator,
                      Consumer consume) {
    typename F::Value running = splat<F>({{1}});
    for (std::size_t i = 0; i < count; ++i) {
        products[i] = running;
        running = F::keep(running * denominator(i));
    }
    if (!invert_lanes<F>(running)) return false;
    for (std::size_t i = count; i-- > 0;) {
        const typename F::Value inverse = F::keep(running * products[i]);
        running = F::keep(running * denominator(i));
        consume(i, inverse);
    }
    return true;
}

}  // namespace edhs::inline EDHS_ISA
