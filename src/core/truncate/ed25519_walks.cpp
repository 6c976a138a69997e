// One table serves several depths. Where fewer bits are missing than it was made for, δ is still a multiple
// of its unit. Where k more are missing, the walkers start in each of the 2^k classes of δ modulo that unit,
// and only those in the right class can arrive. That takes √2^k times as long, as a table for that depth
// would, until the walkers need more steps than the stored walks have.
#include "truncate/ed25519_walks.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "backend/search_kernels.hpp"

namespace edhs::ed25519 {
namespace {

constexpr Units kMostClasses = 32;
/// In the model, all but one search in e^9 = 8,000 succeed.
constexpr double kPatience = 9;
/// What the walks may add to the exhaustive search. `points_per_step` errs on the high side.
constexpr double kLargestShare = 1.0 / 3;

/// One thread's walkers.
struct Party {
    std::vector<Walker> walkers;
    std::unique_ptr<Herd> herd;
};

/// Walkers number `first` and up. Their amounts are successive multiples of an odd number of units, so they
/// take the classes in turn.
std::vector<Walker> start_walkers(const Extended& difference, Units unit, std::size_t first,
                                  std::size_t count) {
    const Units stride = (Units{1} << 38) + unit;
    AffinePoint points[kMaxProgression];
    fill_steps(difference, static_cast<Units>(first) * stride, stride, {points, count});
    std::vector<Walker> walkers(count);
    for (std::size_t i = 0; i < count; ++i) walkers[i] = {points[i], (first + i) * static_cast<Word>(stride)};
    return walkers;
}

}  // namespace

Walks::Walks(const WalkPlan& plan, Units unit)
    : plan_(&plan),
      unit_(std::min(unit, plan.unit())),
      classes_(static_cast<std::size_t>(plan.unit() / unit_)),
      herd_size_((active_kernels<SearchKernels>().herd_size + classes_ - 1) / classes_ * classes_) {}

std::optional<Walks> Walks::for_unit(Units unit) {
    std::optional<Walks> best;
    for (const WalkPlan& plan : kWalkPlans) {
        if (plan.table() == nullptr || plan.unit() / unit > kMostClasses) continue;
        const Walks walks(plan, unit);
        if (!best || walks.mean_points() < best->mean_points()) best = walks;
    }
    return best;
}

double Walks::steps_for(double hazard, unsigned herds) const {
    // The hazard is rate·t²/2 up to the length L of a stored walk, and rate·L·(t − L/2) from there.
    const std::size_t walkers = herd_size_ / classes_ * herds;
    const Units places = kHalfRange / plan_->unit();
    const double rate = static_cast<double>(walkers) * plan_->walks / static_cast<double>(places);
    const double length = plan_->least_steps() + plan_->spacing(), early = std::sqrt(2 * hazard / rate);
    return early <= length ? early : hazard / (rate * length) + length / 2;
}

double Walks::points_per_step() const {
    // An addition has 6 multiplications to a point's 3.5, and the inversion costs a usual herd's additions.
    return 1.7 * static_cast<double>(herd_size_ + active_kernels<SearchKernels>().herd_size);
}

double Walks::mean_points() const { return steps_for(1, 1) * points_per_step(); }

std::optional<U256> Walks::search(const Extended& difference, double exhaustive_points, Effort& effort,
                                  const std::function<std::optional<U256>(Units)>& confirm) const {
    // More herds arrive sooner, but take more steps in all.
    const double affordable = kLargestShare * exhaustive_points / points_per_step();
    const auto all_steps = [&](unsigned herds) { return herds * steps_for(kPatience, herds); };
    unsigned herds = std::max(effort.threads(), 1U);
    while (herds > 1 && all_steps(herds) > affordable) --herds;
    const std::uint32_t steps_each = plan_->spacing() / 32;
    const auto tasks = static_cast<std::uint64_t>(std::min(all_steps(herds), affordable) / steps_each);
    const auto points_each = static_cast<std::uint64_t>(steps_each * points_per_step());
    effort.expect(tasks * points_each + static_cast<std::uint64_t>(exhaustive_points));

    const Word* const table = plan_->table();
    const auto look_up = [&](const Sighting& sighting) -> std::optional<U256> {
        for (const Word entry : bucket_of(table, WalkPlan::bucket(sighting.key))) {
            if (!plan_->may_have_key(entry, sighting.key)) continue;
            const auto end = static_cast<Word>(plan_->logarithm(entry));
            for (const Word delta : {sighting.amount - end, sighting.amount + end}) {
                if (const std::optional<U256> s = confirm(static_cast<Units>(delta))) return s;
            }
        }
        return std::nullopt;
    };

    const std::unique_ptr<Jumps> jumps = make_jumps(*plan_);
    std::vector<Party> parties(herds);
    std::mutex mutex;
    std::optional<U256> answer;
    const auto advance = [&](std::uint64_t, unsigned thread) {
        auto& [walkers, herd] = parties[thread];
        if (!herd) {
            walkers = start_walkers(difference, unit_, thread * herd_size_, herd_size_);
            herd = make_herd(*plan_, walkers);
        }
        if (active_kernels<SearchKernels>().ed25519_roam(*herd, *jumps, steps_each) == 0) return false;
        for (const Sighting& sighting : std::span(herd->sightings, herd->sighted)) {
            if (const std::optional<U256> s = look_up(sighting)) {
                const std::lock_guard lock(mutex);
                answer = s;
                return false;
            }
        }
        return true;
    };
    effort.run(tasks, points_each, advance, herds);
    return answer;
}

}  // namespace edhs::ed25519
