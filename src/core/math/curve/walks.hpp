// Two ways to the keys of many points in a progression, over a field F as field/batch_inverse.hpp describes
// it.
#pragma once

#include <new>

#include "curve/walk_types.hpp"
#include "field/batch_inverse.hpp"

namespace edhs::inline EDHS_ISA {

template <class Scratch>
EDHS_INLINE Scratch& scratch_in(WalkBuffer& buffer) {
    static_assert(sizeof(Scratch) <= sizeof buffer.scratch);
    static_assert(alignof(Scratch) <= alignof(WalkBuffer));  // NOLINT(misc-redundant-expression)
    return *new (buffer.scratch) Scratch;
}

/// One coordinate of as many points as there are lanes.
template <class F>
EDHS_INLINE typename F::Value load_coordinate(const AffinePoint* points, U256 AffinePoint::*coordinate) {
    Packed<F::kLanes> packed;
    EDHS_UNROLL
    for (unsigned lane = 0; lane < F::kLanes; ++lane) packed.set_lane(lane, points[lane].*coordinate);
    return F::load(packed);
}

template <class F, class X>
EDHS_INLINE void emit_keys(const X& x, std::size_t index, WalkBuffer& buffer) {
    Word* keys = buffer.keys + index;
    F::keys(x, keys);
    EDHS_UNROLL
    for (unsigned lane = 0; lane < F::kLanes; ++lane) {
        __builtin_prefetch(buffer.lookups + (keys[lane] >> buffer.lookup_shift) * 4, 0, 2);
    }
}

/// A `RowWalk` on a curve y² = x³ + A·x² + a·x + b, which covers both of ours.
///
/// x(C ± W) = λ² − A − x_C − x_W, with λ = (y_C ∓ y_W)/(x_C − x_W). The two share their denominator, so a
/// pair of points costs one share of a batched inversion (3M), and 2M + 2S. The denominator is zero only if
/// C = ±W. The lanes hold different offsets.
template <class F, Word A>
bool walk_rows(const Rows& rows, WalkBuffer& buffer) {
    using Value = typename F::Value;
    struct Scratch {
        struct {
            Value x, y;
        } offsets[kMaxRowWidth / F::kLanes];
        struct {
            Value x, y;
            decltype(x + x) x_plus_a;
        } centres[kMaxNarrowRows];
        Value products[kMaxRows * kMaxRowWidth / F::kLanes + 2];
    };
    auto& scratch = scratch_in<Scratch>(buffer);
    EDHS_ASSERT(rows.count <= kMaxNarrowRows && rows.count * rows.width <= kMaxRows * kMaxRowWidth);
    EDHS_ASSERT(rows.width >= kMinRowWidth && rows.width <= kMaxRowWidth);

    const std::size_t groups = rows.width / F::kLanes;
    const auto groups_log2 = static_cast<unsigned>(__builtin_ctzll(groups));
    for (std::size_t group = 0; group < groups; ++group) {
        const AffinePoint* offsets = rows.offsets + group * F::kLanes;
        scratch.offsets[group] = {load_coordinate<F>(offsets, &AffinePoint::x),
                                  load_coordinate<F>(offsets, &AffinePoint::y)};
    }
    const Value a = splat<F>({{A}});
    for (std::size_t row = 0; row < rows.count; ++row) {
        const Value x = splat<F>(rows.centres[row].x);
        scratch.centres[row] = {x, splat<F>(rows.centres[row].y), x + a};
    }

    const auto denominator = [&](std::size_t i) {
        return scratch.centres[i >> groups_log2].x - scratch.offsets[i & (groups - 1)].x;
    };
    const auto add_and_subtract = [&](std::size_t i, const Value& inverse) {
        const std::size_t row = i >> groups_log2, group = i & (groups - 1);
        const auto& centre = scratch.centres[row];
        const auto& offset = scratch.offsets[group];
        const auto slope_of_sum = (centre.y - offset.y) * inverse;
        const auto slope_of_difference = (centre.y + offset.y) * inverse;
        const auto rest = centre.x_plus_a + offset.x;
        const auto sum = square(slope_of_sum) - rest;
        const auto difference = square(slope_of_difference) - rest;
        const std::size_t index = 2 * rows.width * row + group * F::kLanes;
        emit_keys<F>(sum, index, buffer);
        emit_keys<F>(difference, index + rows.width, buffer);
    };
    return for_each_inverse<F>(rows.count * groups, scratch.products, denominator, add_and_subtract);
}

/// Montgomery's x-only stepping, on a Montgomery curve: the keys of P_i = P_0 + i·U for i below `count`, a
/// multiple of kStrands up to kMaxXOnlyKeys. It takes the first 2·kStrands points, none at infinity, and the
/// x of the stride D = kStrands·U. It returns false if a later point is at infinity.
///
/// With x = X/Z, and P and Q = P + D known, Q + D is (Z_P·(s + t)² : X_P·(s − t)²), where
/// s = (X_Q − Z_Q)(x_D + 1) and t = (X_Q + Z_Q)(x_D − 1). With its inverse, a point costs 8M + 2S.
template <class F>
bool walk_x_only(const AffinePoint* first, const U256& stride_x, std::size_t count, WalkBuffer& buffer) {
    using Value = typename F::Value;
    constexpr std::size_t kMost = kMaxXOnlyKeys / F::kLanes, kBack = kStrands / F::kLanes;
    struct Scratch {
        Value x[kMost], z[kMost], products[kMost + 2];
    };
    auto& scratch = scratch_in<Scratch>(buffer);
    EDHS_ASSERT(count >= 2 * kStrands && count <= kMaxXOnlyKeys);

    Value* const x = scratch.x;
    Value* const z = scratch.z;
    const Value one = splat<F>({{1}}), stride = splat<F>(stride_x);
    const Value plus = F::keep(stride + one), minus = F::keep(stride - one);
    for (std::size_t i = 0; i < 2 * kBack; ++i) {
        x[i] = load_coordinate<F>(first + i * F::kLanes, &AffinePoint::x);
        z[i] = one;
    }
    for (std::size_t i = 2 * kBack; i < count / F::kLanes; ++i) {
        const std::size_t p = i - 2 * kBack, q = i - kBack;
        const auto s = (x[q] - z[q]) * plus, t = (x[q] + z[q]) * minus;
        x[i] = F::keep(z[p] * square(s + t));
        z[i] = F::keep(x[p] * square(s - t));
    }
    return for_each_inverse<F>(
        count / F::kLanes, scratch.products, [&](std::size_t i) { return z[i]; },
        [&](std::size_t i, const Value& inverse) { emit_keys<F>(x[i] * inverse, i * F::kLanes, buffer); });
}

}  // namespace edhs::inline EDHS_ISA
