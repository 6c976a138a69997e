// Ed25519's points on the Montgomery curve v² = u³ + 486662·u² + u, where the search walks.
#pragma once

#include <span>

#include "curve/field25519.hpp"
#include "curve/lane_group.hpp"
#include "curve/walk_types.hpp"

namespace edhs::inline EDHS_ISA {

inline constexpr Word kMontgomeryA = 486662;

/// Collects up to `Most` values of R, each a point of odd order in every lane, and gives their images.
///
/// u = (Z + Y)/(Z − Y) and v = √−486664·u·Z/X, so both come from the inverse of (Z − Y)·X. Among points of
/// odd order, that is zero for the identity alone, whose image is written as (0, 0).
template <class R, class One, std::size_t Most>
class MontgomeryImages {
public:
    void push(const typename SerialGroup<R>::Point& p) {
        EDHS_ASSERT(size_ < Most);
        Fe<R> sum = carried(p.z + p.y), denominator = times(carried(p.z - p.y), carried(p.x));
        Fe<R> zero{}, one = broadcast<R>({{1}});
        const auto is_identity = where_zero(denominator);
        swap_where(is_identity, sum, zero);
        swap_where(is_identity, denominator, one);
        points_[size_] = {sum, carried(p.x), carried(p.z)};
        denominators_[size_++] = denominator;
    }

    /// Writes the first `count` images, and forgets the points.
    void finish(AffinePoint* out, std::size_t count) {
        // Of the two roots, the one that takes B to the base point of RFC 7748.
        constexpr U256 kRoot{
            {0x3391fb5500ba81e7, 0x3a5e2c2eb482e57d, 0x2d84f723fc03b081, 0x70d9120b9f5ff944}};
        static_cast<void>(invert_all<R, One>(denominators_, size_, products_));  // `push` left no zero.
        for (std::size_t i = 0, at = 0; i < size_; ++i) {
            const Fe<R> common = times(points_[i].sum, denominators_[i]);
            const Packed<R::kLanes> u = to_words(times(common, points_[i].x));
            const Packed<R::kLanes> v = to_words(times(times(common, points_[i].z), broadcast<R>(kRoot)));
            for (unsigned lane = 0; lane < R::kLanes && at < count; ++lane)
                out[at++] = {u.lane(lane), v.lane(lane)};
        }
        size_ = 0;
    }

private:
    struct {
        Fe<R> sum, x, z;
    } points_[Most];
    Fe<R> denominators_[Most], products_[Most + 2];
    std::size_t size_ = 0;
};

template <class R>
typename SerialGroup<R>::Point times_eight(typename SerialGroup<R>::Point point) {
    for (int i = 0; i < 3; ++i) SerialGroup<R>::twice(point);
    return point;
}

/// The images of 8·(first + i·step), for i below `count`; R has one lane.
template <class R>
void montgomery_progression(const ed25519::Extended& first, const ed25519::Extended& step, std::size_t count,
                            AffinePoint* out) {
    using Group = SerialGroup<R>;
    EDHS_ASSERT(count >= 1 && count <= kMaxProgression);
    MontgomeryImages<R, R, kMaxProgression> images;
    typename Group::Point point = times_eight<R>(Group::load(first));
    const auto cached_step =
        count > 1 ? Group::cached(times_eight<R>(Group::load(step))) : typename Group::Cached{};
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0) Group::add(point, cached_step);
        images.push(point);
    }
    images.finish(out, count);
}

/// The images of eight times each point.
template <class R, class One>
void montgomery_images(std::span<const ed25519::Extended> points, AffinePoint* out) {
    constexpr std::size_t kValues = 32, kChunk = kValues * R::kLanes;
    MontgomeryImages<R, One, kValues> images;
    for (std::size_t first = 0; first < points.size(); first += kChunk) {
        for (std::size_t at = first; at < first + kChunk && at < points.size(); at += R::kLanes) {
            images.push(times_eight<R>(LaneGroup<R>::load(&points[at], points.size() - at)));
        }
        images.finish(out + first, points.size() - first);
    }
}

}  // namespace edhs::inline EDHS_ISA
