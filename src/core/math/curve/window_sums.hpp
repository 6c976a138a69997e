// What the sums of many terms have in common. Each takes the scalars in bands, with one window of a band in
// each lane, so that the lanes need no doubling.
#pragma once

#include <new>

#include "curve/inner_loop.hpp"
#include "curve/lane_group.hpp"

namespace edhs::inline EDHS_ISA {

/// Horner's rule over the sums of the windows, from the top down. R has the lanes, and G works on one point.
template <class R, class G>
class WindowSums {
public:
    /// No scalar has more than `length` bits.
    explicit WindowSums(unsigned length) : length_(length) {}

    /// Takes the next band down, in which lane l is the sum for the `width` bits from start + l·width.
    EDHS_NOINLINE void append(const typename LaneGroup<R>::Point& band, unsigned start, unsigned width) {
        alignas(32) ed25519::Addend sums[R::kLanes];
        LaneGroup<R>::store_addends(band, sums);
        typename G::Point total = total_;
        for (unsigned lane = R::kLanes; lane-- > 0;) {
            const unsigned position = start + lane * width;
            if (position > length_) continue;
            for (unsigned i = 0; position + width <= length_ && i < width; ++i) InnerLoop<G>::twice(total);
            InnerLoop<G>::add(total, G::load(sums[lane]));
        }
        total_ = total;
    }

    /// The same where lanes 2i and 2i + 1 share window i, whose sum is twice theirs in `band`, less the
    /// second's in `excess`.
    void append_shared(const typename LaneGroup<R>::Point& band, const typename LaneGroup<R>::Point& excess,
                       unsigned width) {
        alignas(32) ed25519::Addend sums[R::kLanes], excesses[R::kLanes];
        LaneGroup<R>::store_addends(band, sums);
        LaneGroup<R>::store_addends(excess, excesses);
        for (unsigned window = R::kLanes / 2; window-- > 0;) {
            for (unsigned i = 1; i < width; ++i) G::twice(total_);
            G::add(total_, G::load(sums[2 * window]));
            G::add(total_, G::load(sums[2 * window + 1]));
            G::twice(total_);
            G::add(total_, G::load(excesses[2 * window + 1]), true);
        }
    }

    [[nodiscard]] const typename G::Point& point() const { return total_; }

private:
    typename G::Point total_ = G::identity();
    unsigned length_;
};

/// An array on the heap that is not cleared, and starts a cache line. A standard container of a type that all
/// back ends share would leave code for the linker to pick.
template <class T>
class Room {
public:
    explicit Room(std::size_t size) : items_(new (kAlignment) T[size]) {}
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room() { operator delete[](items_, kAlignment); }

    EDHS_INLINE T& operator[](std::size_t i) const { return items_[i]; }

private:
    static_assert(std::is_trivially_destructible_v<T>);
    static constexpr std::align_val_t kAlignment{64};
    T* items_;
};

}  // namespace edhs::inline EDHS_ISA
