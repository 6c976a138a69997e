// Adding a different stored point in each lane. Every algorithm in lanes is a choice of which.
#pragma once

#include "curve/serial_group.hpp"
#include "scalar/recode.hpp"

namespace edhs::inline EDHS_ISA {

/// An Affine or an Addend, or its negative: the entry's address, with the sign in the lowest bit.
template <class Entry>
class Pick {
public:
    Pick() = default;
    EDHS_INLINE Pick(const Entry* entry, bool negative)
        : bits_(reinterpret_cast<std::uintptr_t>(entry) | (negative ? 1U : 0U)) {}

    EDHS_INLINE static Pick identity() { return {identity_entry(), false}; }

    /// ±digit·P, where `multiples` is P, 2P, 3P and so on.
    EDHS_INLINE static Pick multiple(const Entry* multiples, int digit, bool negative) {
        // By masks: one digit in sixteen is zero, and a branch on that could not be predicted.
        const Word zero = 0 - Word{digit == 0};
        Pick pick(multiples, (digit < 0) != negative);
        pick.bits_ += (Word{digit_size(digit)} - 1) * sizeof(Entry);
        pick.bits_ ^= (pick.bits_ ^ identity().bits_) & zero;
        return pick;
    }

    [[nodiscard]] EDHS_INLINE const Entry* entry() const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return reinterpret_cast<const Entry*>(static_cast<std::uintptr_t>(bits_ & ~Word{1}));
    }
    [[nodiscard]] EDHS_INLINE bool negative() const { return (bits_ & 1) != 0; }

    EDHS_INLINE void prefetch() const {
        __builtin_prefetch(entry()->w);
        __builtin_prefetch(entry()->w + 8);
    }

private:
    EDHS_INLINE static const Entry* identity_entry() {
        if constexpr (Entry::kElements == 3) {
            return &ed25519::kAffineIdentity;
        } else {
            return &ed25519::kAddendIdentity;
        }
    }

    Word bits_;
};

/// Picks come as arrays with one for each lane, or with several such steps one after another.
template <class R>
struct LaneGroup : SerialGroup<R> {
    using Base = SerialGroup<R>;
    using typename Base::Lanes;
    using typename Base::Point;
    static constexpr unsigned kLanes = R::kLanes;

    /// The picks themselves, for less than an addition to the identity: (2X : 2Y : 2dT/d : 2Z).
    template <class Entry>
    EDHS_NOINLINE static Point from(const Pick<Entry>* picks) {
        Fe<R> q[Entry::kElements];
        const Lanes negative = fetch(picks, q);
        Fe<R> t2d = q[2], opposite = carried(-q[2]);
        swap_where(negative, t2d, opposite);
        const Fe<R> z = Entry::kElements == 3 ? broadcast<R>({{2}}) : q[Entry::kElements - 1];
        return {carried(q[1] - q[0]), carried(q[1] + q[0]), z, t2d, broadcast<R>(ed25519::kInverseOfD)};
    }

    template <class Entry>
    EDHS_NOINLINE static void add(Point& p, const Pick<Entry>* picks) {
        Fe<R> q[Entry::kElements];
        const Lanes negative = fetch(picks, q);
        if constexpr (Entry::kElements == 3) {
            Base::add(p, q[0], q[1], q[2], p.z + p.z, negative);
        } else {
            Base::add(p, q[0], q[1], q[2], p.z * q[3], negative);
        }
    }

    /// Adds a point that is in lanes already.
    EDHS_NOINLINE static void add(Point& p, const typename Base::Cached& q) {
        Base::add(p, q.v[0], q.v[1], q.v[2], p.z * q.v[3], Lanes{});
    }

    /// Adds steps `begin` to `end` of picks that may lie far from the first-level cache, asking for later
    /// ones meanwhile. `after(n)` is called once the steps before n are in.
    EDHS_INLINE static void add_steps(Point& p, const Pick<ed25519::Affine>* picks, std::size_t begin,
                                      std::size_t end, const auto& after) {
        constexpr std::size_t kAhead = 32;  // About as long as main memory takes.
        // GCC takes a function that only prefetches for one without effect, and drops the call.
        const auto ask = [&](std::size_t first, std::size_t count) __attribute__((always_inline)) {
            for (std::size_t i = first; i < first + count && i < end * kLanes; ++i) picks[i].prefetch();
        };
        ask(begin * kLanes, kAhead);
        for (std::size_t step = begin; step < end; ++step) {
            ask(step * kLanes + kAhead, kLanes);
            add(p, picks + step * kLanes);
            after(step + 1);
        }
    }

    /// Lane l takes points[l], for l below `count`.
    static Point load(const ed25519::Extended* points, std::size_t count) {
        Fe<R> v[4];
        load_points(points, count, v);
        return {v[points->kX], v[points->kY], v[points->kZ], v[points->kT], broadcast<R>({{1}})};
    }

    /// Lane l goes to out[l·stride], for l below `count`.
    EDHS_INLINE static void store_addends(const Point& p, ed25519::Addend* out, std::size_t count = kLanes,
                                          std::size_t stride = 1) {
        store_points<R>(Base::cached(p).v, out, count, stride);
    }

    /// The limbs of one lane's point, just as they are.
    struct Snapshot {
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

    /// Lane l takes snapshots[l].
    EDHS_NOINLINE static Point restore(const Snapshot* snapshots) {
        const Word* rows[kLanes];
        for (unsigned lane = 0; lane < kLanes; ++lane) rows[lane] = snapshots[lane].w;
        Point p;
        EDHS_UNROLL
        for (unsigned at = 0; at < Snapshot::kWords; at += 4) {
            Lanes columns[4];
            load_columns(rows, at, columns);
            EDHS_UNROLL
            for (unsigned j = 0; j < 4; ++j) {
                if (at + j < Snapshot::kWords)
                    std::memcpy(reinterpret_cast<char*>(&p) + (at + j) * sizeof(Lanes), &columns[j],
                                sizeof(Lanes));
            }
        }
        return p;
    }

private:
    /// Loads the picks, and returns all ones in the lanes of negative ones. Their T is yet to be negated.
    template <class Entry>
    EDHS_INLINE static Lanes fetch(const Pick<Entry>* picks, Fe<R> (&q)[Entry::kElements]) {
        const Word* rows[kLanes];
        EDHS_UNROLL
        for (unsigned lane = 0; lane < kLanes; ++lane) rows[lane] = picks[lane].entry()->w;
        load_stored(rows, q);
        Lanes bits;
        std::memcpy(&bits, picks, sizeof bits);
        const Lanes negative = 0 - (bits & 1);
        swap_where(negative, q[0], q[1]);
        return negative;
    }
};

}  // namespace edhs::inline EDHS_ISA
