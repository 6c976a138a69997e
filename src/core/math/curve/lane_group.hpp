// Adding a different stored point in each lane. Every algorithm in lanes is a choice of which.
#pragma once

#include "curve/lane_digits.hpp"
#include "curve/serial_group.hpp"

namespace edhs::inline EDHS_ISA {

/// An Affine or an Addend, or its negative: the entry's address, with the sign in the lowest bit.
template <class Entry>
class Pick {
public:
    Pick() = default;
    EDHS_INLINE Pick(const Entry* entry, bool negative)
        : bits_(reinterpret_cast<std::uintptr_t>(entry) | (negative ? 1U : 0U)) {}

    EDHS_INLINE explicit Pick(Word bits) : bits_(bits) {}

    EDHS_INLINE static Pick identity() { return {identity_entry(), false}; }

    /// Writes a pick for each lane: digit·P, where that lane of `tables` is the pick of ±P in P, 2P, 3P and
    /// so on.
    template <class V>
    EDHS_INLINE static void multiples(V tables, const LaneDigit<V>& digit, Pick* picks) {
        const V picked = (tables ^ digit.sign) + (digit.size - 1) * sizeof(Entry);
        const V bits = picked ^ ((picked ^ identity().bits_) & where_less(digit.size, V{} + 1));
        std::memcpy(static_cast<void*>(picks), &bits, sizeof bits);
    }

    [[nodiscard]] EDHS_INLINE Word bits() const { return bits_; }
    [[nodiscard]] EDHS_INLINE const Entry* entry() const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return reinterpret_cast<const Entry*>(static_cast<std::uintptr_t>(bits_ & ~Word{1}));
    }
    [[nodiscard]] EDHS_INLINE bool negative() const { return (bits_ & 1) != 0; }

    /// Into the first-level cache, or with a locality of 2 into the second.
    template <int Locality = 3>
    EDHS_INLINE void prefetch() const {
        __builtin_prefetch(entry()->w, 0, Locality);
        __builtin_prefetch(entry()->w + 8, 0, Locality);
        if constexpr (Entry::kWords > 16) __builtin_prefetch(entry()->w + Entry::kWords - 1, 0, Locality);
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
        return {carried(q[1] - q[0]), carried(q[1] + q[0]), z, Base::factor(t2d),
                Base::factor(broadcast<R>(ed25519::kInverseOfD))};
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
    EDHS_NOINLINE static void add(Point& p, const typename Base::Cached& q, bool negative = false) {
        const unsigned flip = negative ? 1U : 0U;
        Base::add(p, q.v[flip], q.v[1 - flip], q.v[2], p.z * q.v[3], Lanes{} - Word{flip});
    }

    /// Adds `steps` of picks that may lie far from the first-level cache, asking for later ones meanwhile.
    EDHS_INLINE static void add_steps(Point& p, const Pick<ed25519::Affine>* picks, std::size_t steps) {
        constexpr std::size_t kAhead = 32;  // About as long as main memory takes.
        for (std::size_t step = 0, asked = 0; step < steps; ++step) {
            for (; asked < (step + 1) * kLanes + kAhead && asked < steps * kLanes; ++asked)
                picks[asked].prefetch();
            add(p, picks + step * kLanes);
        }
    }

    /// Lane l takes points[l], for l below `count`.
    static Point load(const ed25519::Extended* points, std::size_t count) {
        Fe<R> v[4];
        load_points(points, count, v);
        return {v[points->kX], v[points->kY], v[points->kZ], Base::factor(v[points->kT]),
                Base::factor(broadcast<R>({{1}}))};
    }

    /// Lane l goes to out[l·stride], for l below `count`.
    EDHS_INLINE static void store_addends(const Point& p, ed25519::Addend* out, std::size_t count = kLanes,
                                          std::size_t stride = 1) {
        store_points<R>(Base::cached(p).v, out, count, stride);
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
