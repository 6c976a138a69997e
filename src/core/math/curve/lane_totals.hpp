// A total in each lane, for points that come one lane at a time.
#pragma once

#include "curve/lane_group.hpp"

namespace edhs::inline EDHS_ISA {

/// A point waits on its lane's stack, so that one addition takes a point from nearly every lane.
template <class R>
class LaneTotals {
    using Lane = LaneGroup<R>;
    using Lanes = typename R::Lanes;
    using Point = typename Lane::Point;
    static constexpr unsigned kLanes = R::kLanes, kDeepest = 16;

public:
    LaneTotals() { identity_.take(total_, 0); }

    /// Adds that lane of `p` to the lane's total.
    EDHS_INLINE void add(const Point& p, unsigned lane) {
        if (depths_[lane] == kDeepest) add_tops();
        stacks_[depths_[lane]++][lane].take(p, lane);
    }

    const Point& totals() {
        for (const unsigned& depth : depths_) {
            while (depth > 0) add_tops();
        }
        return total_;
    }

private:
    /// The limbs of one lane's point, just as they are.
    struct alignas(32) Snapshot {
        static constexpr unsigned kWords = sizeof(Point) / sizeof(Lanes);
        Word w[(kWords + 3) / 4 * 4];

        EDHS_INLINE void take(const Point& p, unsigned lane) {
            const auto* in = reinterpret_cast<const char*>(&p) + lane * sizeof(Word);
            _Pragma("GCC unroll 64") for (unsigned i = 0; i < sizeof w / sizeof(Word); ++i) {
                Word limb = 0;
                if (i < kWords) std::memcpy(&limb, in + i * sizeof(Lanes), sizeof limb);
                asm("" : "+r"(limb));  // Keeps the copy off the vector units, which are busy.
                w[i] = limb;
            }
        }
    };

    EDHS_NOINLINE void add_tops() {
        const Word* rows[kLanes];
        for (unsigned lane = 0; lane < kLanes; ++lane)
            rows[lane] = depths_[lane] > 0 ? stacks_[--depths_[lane]][lane].w : identity_.w;
        Point tops;
        EDHS_UNROLL
        for (unsigned at = 0; at < Snapshot::kWords; at += 4) {
            Lanes columns[4];
            load_columns(rows, at, columns);
            EDHS_UNROLL
            for (unsigned j = 0; j < 4; ++j) {
                if (at + j < Snapshot::kWords)
                    std::memcpy(reinterpret_cast<char*>(&tops) + (at + j) * sizeof(Lanes), &columns[j],
                                sizeof(Lanes));
            }
        }
        begun_ ? Lane::add(total_, Lane::cached(tops)) : void(total_ = tops);
        begun_ = true;
    }

    Point total_ = Lane::identity();
    Snapshot identity_, stacks_[kDeepest][kLanes];
    unsigned depths_[kLanes] = {};
    bool begun_ = false;
};

}  // namespace edhs::inline EDHS_ISA
