// A representation modulo 2^255 − 19 as the field that field/batch_inverse.hpp and the walks take.
#pragma once

#include "field/batch_inverse.hpp"
#include "field/element.hpp"
#include "scalar/invert.hpp"

namespace edhs::inline EDHS_ISA {

/// One is a representation with one lane. A key is the lowest word of the element, whatever R is: search
/// tables depend on that.
template <class R, class One = R>
struct Field25519 {
    static constexpr unsigned kLanes = R::kLanes;
    using Value = Fe<R>;
    using Narrow = Field25519<One>;

    EDHS_INLINE static Value keep(const auto& x) { return carried(x); }
    EDHS_INLINE static Value load(const Packed<kLanes>& packed) { return from_words<R>(packed); }
    EDHS_INLINE static Packed<kLanes> store(const auto& x) { return to_words(x); }
    EDHS_INLINE static void keys(const auto& x, Word* out) {
        typename R::Lanes limbs[5];
        R::to_radix51(carried(x).limbs, limbs);
        const typename R::Lanes lowest = limbs[0] | limbs[1] << 51;
        std::memcpy(out, &lowest, sizeof lowest);
    }
    static U256 invert(const U256& x) { return invert_p25519_vartime(x); }
};

/// Replaces each value by its inverse, unless a lane of one is zero. `products` is room for count + 2.
template <class R, class One>
[[nodiscard]] EDHS_NOINLINE bool invert_all(Fe<R>* values, std::size_t count, Fe<R>* products) {
    return for_each_inverse<Field25519<R, One>>(
        count, products, [&](std::size_t i) -> const Fe<R>& { return values[i]; },
        [&](std::size_t i, const Fe<R>& inverse) { values[i] = inverse; });
}

}  // namespace edhs::inline EDHS_ISA
