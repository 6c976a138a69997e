// The steps of herd_types.hpp, with a walker in each lane.
#pragma once

#include <new>

#include "curve/curve25519.hpp"
#include "curve/herd_types.hpp"
#include "field/transpose.hpp"

namespace edhs::inline EDHS_ISA {

/// A step is an affine addition: 5M + 1S with its share of the inversion. Each part of it is a loop of its
/// own over the herd, so that the processor finds independent work close together.
template <class R, class One>
class HerdSteps {
public:
    /// Takes `most` steps, or fewer if sightings would overflow, and gives their number. A point is sighted
    /// as it is left. The result is 0 if a walker met its own jump or the negative; the herd is then useless.
    static std::uint32_t run(Herd& herd, const Jumps& jumps, std::uint32_t most) {
        static_assert(sizeof(HerdSteps) <= sizeof herd.scratch);
        static_assert(alignof(HerdSteps) <= alignof(Herd));
        EDHS_ASSERT(herd.size % Herd::kSizeUnit == 0 && herd.size <= Herd::kMaxSize);
        HerdSteps& self = *new (herd.scratch) HerdSteps;
        self.load(herd);
        herd.sighted = 0;
        std::uint32_t steps = 0;
        for (; steps < most && herd.sighted <= Herd::kMaxSize; ++steps) {
            self.read_keys();
            self.choose_jumps(herd, jumps, steps);
            self.fetch_jumps();
            if (!self.add_jumps()) return 0;
        }
        self.store(herd);
        return steps;
    }

private:
    using F = Field25519<R, One>;
    static constexpr unsigned kLanes = R::kLanes;
    static constexpr std::size_t kMaxGroups = Herd::kMaxSize / kLanes;

    struct Group {
        Fe<R> u, v;
        Fe<R> run, slope;  ///< Of the line to the jump. Until it is divided, `slope` holds the rise.
        Word u_keys[kLanes], v_keys[kLanes];
        const Word* jumps[kLanes];
    };

    void load(const Herd& herd) {
        count_ = herd.size / kLanes;
        for (std::size_t i = 0; i < count_; ++i) {
            Packed<kLanes> u, v;
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                u.set_lane(lane, herd.walkers[i * kLanes + lane].point.x);
                v.set_lane(lane, herd.walkers[i * kLanes + lane].point.y);
            }
            groups_[i].u = F::load(u);
            groups_[i].v = F::load(v);
        }
    }

    void store(const Herd& herd) const {
        for (std::size_t i = 0; i < count_; ++i) {
            const Packed<kLanes> u = F::store(groups_[i].u), v = F::store(groups_[i].v);
            for (unsigned lane = 0; lane < kLanes; ++lane)
                herd.walkers[i * kLanes + lane].point = {u.lane(lane), v.lane(lane)};
        }
    }

    EDHS_NOINLINE void read_keys() {
        for (Group* group = groups_; group != groups_ + count_; ++group) {
            F::keys(group->u, group->u_keys);
            F::keys(group->v, group->v_keys);
        }
    }

    EDHS_NOINLINE void choose_jumps(Herd& herd, const Jumps& jumps, std::uint32_t steps) {
        const Word mask = herd.mask;
        Walker* walker = herd.walkers;
        for (Group* group = groups_; group != groups_ + count_; ++group) {
            EDHS_UNROLL
            for (unsigned lane = 0; lane < kLanes; ++lane, ++walker) {
                const Word key = group->u_keys[lane];
                if ((key & mask) == 0) [[unlikely]] {
                    herd.sightings[herd.sighted++] = {static_cast<std::uint32_t>(walker - herd.walkers),
                                                      steps, walker->amount, key};
                }
                Word jump = key % kJumps;
                while (jump == walker->last_jump || jump == walker->jump_before)
                    [[unlikely]] jump = (jump + 1) % kJumps;
                walker->jump_before = walker->last_jump;
                walker->last_jump = static_cast<std::uint16_t>(jump);
                const Word place = 2 * jump + group->v_keys[lane] % 2;
                walker->amount += jumps.amounts[place];
                group->jumps[lane] = jumps.points[place].w;
            }
        }
    }

    EDHS_NOINLINE void fetch_jumps() {
        for (Group* group = groups_; group != groups_ + count_; ++group) {
            Fe<R> jump[2];
            load_stored(group->jumps, jump);
            group->run = carried(group->u - jump[0]);
            group->slope = carried(group->v - jump[1]);
        }
    }

    /// The sum has u′ = λ² − A − u − u_J, where u_J = u − run; and v′ = λ·(u − u′) − v.
    EDHS_NOINLINE bool add_jumps() {
        const auto run = [&](std::size_t i) -> const Fe<R>& { return groups_[i].run; };
        const auto divide = [&](std::size_t i, const Fe<R>& inverse) {
            groups_[i].slope = carried(groups_[i].slope * inverse);
        };
        if (!for_each_inverse<F>(count_, products_, run, divide)) return false;
        const Fe<R> a = broadcast<R>({{kMontgomeryA}});
        for (Group* group = groups_; group != groups_ + count_; ++group) {
            const Fe<R> u = carried(square(group->slope) + group->run - (group->u + group->u + a));
            group->run = carried(group->u - u);
            group->u = u;
        }
        for (Group* group = groups_; group != groups_ + count_; ++group)
            group->v = carried(group->slope * group->run - group->v);
        return true;
    }

    std::size_t count_;
    Group groups_[kMaxGroups];
    Fe<R> products_[kMaxGroups + 2];
};

}  // namespace edhs::inline EDHS_ISA
