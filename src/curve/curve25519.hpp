// Ed25519's points on the Montgomery curve v² = u³ + 486662·u² + u, where the search walks.
#pragma once

#include "curve/serial_group.hpp"
#include "curve/walk_types.hpp"
#include "field/batch_inverse.hpp"
#include "scalar/invert.hpp"

namespace edhs::inline EDHS_ISA {

inline constexpr Word kMontgomeryA = 486662;

/// The representation R as a field for the walks; One is a representation with one lane. A key is the lowest
/// word of the element, whatever R is: tables depend on that.
template <class R, class One = R>
struct Field25519 {
    static constexpr unsigned kLanes = R::kLanes;
    using Value = Fe<R>;
    using Narrow = Field25519<One>;

    EDHS_INLINE static Value keep(const auto& x) { return carried(x); }
    EDHS_INLINE static Value load(const Packed<kLanes>& packed) { return unpack<R>(packed); }
    EDHS_INLINE static Packed<kLanes> store(const auto& x) { return pack(x); }
    EDHS_INLINE static void keys(const auto& x, Word* out) { std::memcpy(out, pack(x).rows[0], 8 * kLanes); }
    static U256 invert(const U256& x) { return invert_p25519_vartime(x); }
};

/// The images of 8·(first + i·step), for i below `count`; R has one lane.
///
/// u = (Z + Y)/(Z − Y) and v = √−486664·u·Z/X, so both come from the inverse of (Z − Y)·X. Among points of
/// odd order, that is zero for the identity alone.
template <class R>
void montgomery_progression(const ed25519::Extended& first, const ed25519::Extended& step, std::size_t count,
                            AffinePoint* out) {
    using Group = SerialGroup<R>;
    // Of the two roots, the one that takes B to the base point of RFC 7748.
    constexpr U256 kRoot{{0x3391fb5500ba81e7, 0x3a5e2c2eb482e57d, 0x2d84f723fc03b081, 0x70d9120b9f5ff944}};
    EDHS_ASSERT(count >= 1 && count <= kMaxProgression);
    const auto times_eight = [](const ed25519::Extended& extended) {
        typename Group::Point point = Group::load(extended);
        for (int i = 0; i < 3; ++i) Group::twice(point);
        return point;
    };

    struct {
        Fe<R> sum, x, z, denominator;
    } points[kMaxProgression];
    typename Group::Point point = times_eight(first);
    const auto cached_step = count > 1 ? Group::cached(times_eight(step)) : typename Group::Cached{};
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0) Group::add(point, cached_step);
        points[i] = {carried(point.z + point.y), carried(point.x), carried(point.z),
                     carried((point.z - point.y) * point.x)};
        if (pack(point.x).lane(0).is_zero()) points[i] = {{}, {}, {}, broadcast<R>({{1}})};  // Gives (0, 0).
    }

    Fe<R> products[kMaxProgression + 2];
    for_each_inverse<Field25519<R>>(
        count, products, [&](std::size_t i) { return points[i].denominator; },
        [&](std::size_t i, const Fe<R>& inverse) {
            const auto common = points[i].sum * inverse;
            out[i] = {pack(common * points[i].x).lane(0),
                      pack(common * points[i].z * broadcast<R>(kRoot)).lane(0)};
        });
}

}  // namespace edhs::inline EDHS_ISA
