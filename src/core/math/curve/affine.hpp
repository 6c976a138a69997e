// From projective points in lanes to their affine forms, with one inversion for many.
#pragma once

#include <span>

#include "curve/field25519.hpp"
#include "curve/lane_group.hpp"

namespace edhs::inline EDHS_ISA {

/// Lane l of (x, y) goes to out[l·stride], for l below `count`.
template <class R>
void store_affine(const Fe<R>& x, const Fe<R>& y, ed25519::Affine* out, std::size_t count,
                  std::size_t stride = 1) {
    const Fe<R> t2d = times(times(x, y), broadcast<R>(ed25519::kTwoD));
    store_points<R>({carried(y - x), carried(y + x), t2d}, out, count, stride);
}

/// Up to kMost values of R, each a point in every lane. One is a representation with one lane.
template <class R, class One>
class Normaliser {
public:
    static constexpr std::size_t kMost = 32;

    EDHS_INLINE void push(const typename SerialGroup<R>::Point& p) {
        EDHS_ASSERT(size_ < kMost);
        x_[size_] = carried(p.x);
        y_[size_] = carried(p.y);
        z_[size_++] = carried(p.z);
    }

    /// Calls `consume(i, x, y)` for the i-th that was pushed, and forgets them. No curve point has Z = 0.
    template <class Consumer>
    void finish(const Consumer& consume) {
        if (!invert_all<R, One>(z_, size_, products_)) assertion_failed("Z != 0", __FILE__, __LINE__);
        for (std::size_t i = 0; i < size_; ++i) consume(i, times(x_[i], z_[i]), times(y_[i], z_[i]));
        size_ = 0;
    }

private:
    Fe<R> x_[kMost], y_[kMost], z_[kMost], products_[kMost + 2];
    std::size_t size_ = 0;
};

/// The canonical encodings: y, with the low bit of x on top.
template <class R, class One>
void encode_all(std::span<const ed25519::Extended> points, U256* encodings) {
    constexpr std::size_t kLanes = R::kLanes, kChunk = Normaliser<R, One>::kMost * kLanes;
    Normaliser<R, One> normaliser;
    for (std::size_t first = 0; first < points.size(); first += kChunk) {
        for (std::size_t at = first; at < first + kChunk && at < points.size(); at += kLanes) {
            normaliser.push(LaneGroup<R>::load(&points[at], points.size() - at));
        }
        normaliser.finish([&](std::size_t i, const Fe<R>& x, const Fe<R>& y) {
            const Packed<kLanes> xs = to_words(x), ys = to_words(y);
            const std::size_t at = first + i * kLanes;
            for (unsigned lane = 0; lane < kLanes && at + lane < points.size(); ++lane) {
                encodings[at + lane] = ys.lane(lane);
                encodings[at + lane].w[3] |= xs.rows[0][lane] << 63;
            }
        });
    }
}

/// Fills the table of a `Comb`, with a row in each lane of R. G works on one point.
template <class R, class One, class G>
void fill_comb(const ed25519::Affine& point, unsigned window, ed25519::Affine* table) {
    using ed25519::Comb;
    using Lane = LaneGroup<R>;
    constexpr std::size_t kChunk = Normaliser<R, One>::kMost;
    EDHS_ASSERT(window >= Comb::kNarrowest);
    const std::size_t rows = Comb::rows(window), length = std::size_t{1} << (window - 1);

    // Row i is a progression from firsts[i] in steps of steps[i]. Only in the extra row do they differ.
    ed25519::Extended firsts[Comb::rows(Comb::kNarrowest)], steps[Comb::rows(Comb::kNarrowest)];
    typename G::Point multiple = G::identity();
    G::add(multiple, point);
    for (std::size_t row = 0; row < rows; ++row) {
        const bool extra = row == Comb::digits(window);
        const unsigned doublings = row == 0 ? 0 : extra ? window - 1 : window;
        for (unsigned i = 0; i < doublings; ++i) G::twice(multiple);
        if (extra) G::add(multiple, G::cached(G::load(firsts[row - 1])));
        G::store(multiple, &firsts[row]);
        steps[row] = firsts[extra ? row - 1 : row];
    }

    Normaliser<R, One> normaliser;
    for (std::size_t row = 0; row < rows; row += R::kLanes) {
        typename Lane::Point entry = Lane::load(&firsts[row], rows - row);
        const auto step = Lane::cached(Lane::load(&steps[row], rows - row));
        for (std::size_t first = 0; first < length; first += kChunk) {
            for (std::size_t i = first; i < first + kChunk && i < length; ++i) {
                if (i > 0) Lane::add(entry, step);
                normaliser.push(entry);
            }
            normaliser.finish([&](std::size_t i, const Fe<R>& x, const Fe<R>& y) {
                store_affine(x, y, table + row * length + first + i, rows - row, length);
            });
        }
    }
}

}  // namespace edhs::inline EDHS_ISA
