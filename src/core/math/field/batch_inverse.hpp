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

/// Inverts every lane of two values, unless one is zero.
template <class F>
EDHS_NOINLINE bool invert_pair(typename F::Value* pair) {
    Packed<F::kLanes> packed = F::store(pair[0] * pair[1]);
    if constexpr (F::kLanes == 1) {
        if (packed.lane(0).is_zero()) return false;
        packed.set_lane(0, F::invert(packed.lane(0)));
    } else {
        using Narrow = typename F::Narrow;
        typename Narrow::Value products[F::kLanes + 2];
        const auto lane = [&](std::size_t i) { return splat<Narrow>(packed.lane(static_cast<unsigned>(i))); };
        const auto set_lane = [&](std::size_t i, const auto& inverse) {
            packed.set_lane(static_cast<unsigned>(i), Narrow::store(inverse).lane(0));
        };
        if (!for_each_inverse<Narrow>(F::kLanes, products, lane, set_lane)) return false;
    }
    const typename F::Value inverse = F::load(packed), first = pair[0];
    pair[0] = F::keep(inverse * pair[1]);
    pair[1] = F::keep(inverse * first);
    return true;
}

/// Calls `consume(i, 1/denominator(i))` for i from count − 1 down to 0; or, if any lane of any denominator is
/// zero, returns false at once. `products` is room for count + 2 values.
///
/// This is Montgomery's trick, with three multiplications for each. It runs as two chains, so that no
/// multiplication waits for the one before: P_(i+2) = P_i·d_i on the way up, and on the way down
/// 1/d_i = P_i/P_(i+2) and 1/P_i = d_i/P_(i+2), which takes the place of P_i.
template <class F, class Denominator, class Consumer>
bool for_each_inverse(std::size_t count, typename F::Value* products, Denominator denominator,
                      Consumer consume) {
    using Value = typename F::Value;
    products[0] = products[1] = splat<F>({{1}});
    for (std::size_t i = 0; i < count; ++i) products[i + 2] = F::keep(products[i] * denominator(i));
    if (!invert_pair<F>(products + count)) return false;
    for (std::size_t i = count; i-- > 0;) {
        const Value inverse = F::keep(products[i + 2] * products[i]);
        products[i] = F::keep(products[i + 2] * denominator(i));
        consume(i, inverse);
    }
    return true;
}

}  // namespace edhs::inline EDHS_ISA
