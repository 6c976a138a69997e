#include "tables/walk_generator/stored_walks.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "backend/search_kernels.hpp"

namespace edhs::generator {
namespace {

using ed25519::kHalfRange;

/// The starts are evenly spaced over the positive half of the range.
Walker start_of(const WalkPlan& plan, std::uint32_t number) {
    const Units amount = kHalfRange / plan.unit() / (2 * plan.walks) * (2 * number + 1) * plan.unit();
    return {ed25519::base_images({&amount, 1}).front(), static_cast<Word>(amount)};
}

Units end_at(Word amount) {
    const Units end = std::abs(static_cast<Units>(amount));
    return end < kHalfRange ? end : kLost;
}

}  // namespace

void take_walks(const WalkPlan& plan, std::size_t width,
                const std::function<std::optional<std::uint32_t>()>& next,
                const std::function<void(std::uint32_t, Units)>& arrive) {
    struct Walk {
        std::optional<std::uint32_t> number;
        std::uint32_t steps = 0;
    };
    const std::uint32_t most_steps = plan.least_steps() + 10 * plan.spacing();
    const std::unique_ptr<Jumps> jumps = ed25519::make_jumps(plan);
    std::vector<Walk> walks(width);
    std::vector<Walker> walkers(width, start_of(plan, 0));  // One that has no walk steps along, unheeded.
    const std::unique_ptr<Herd> herd = ed25519::make_herd(plan, walkers);
    const auto finish = [&](Walk& walk, Units end) {
        arrive(*walk.number, end);
        walk = {};
    };

    for (;;) {
        for (std::size_t i = 0; i < width; ++i) {
            if (!walks[i].number && (walks[i] = {next()}).number)
                walkers[i] = start_of(plan, *walks[i].number);
        }
        if (std::ranges::none_of(walks, [](const Walk& walk) { return walk.number.has_value(); })) return;
        const std::uint32_t steps =
            active_kernels<SearchKernels>().ed25519_roam(*herd, *jumps, plan.spacing() / 32);
        if (steps == 0) throw std::logic_error("a stored walk met its own jump");
        for (const Sighting& sighting : std::span(herd->sightings, herd->sighted)) {
            Walk& walk = walks[sighting.walker];
            const std::uint32_t length = walk.steps + sighting.steps;
            if (walk.number && length >= plan.least_steps() && length < most_steps)
                finish(walk, end_at(sighting.amount));
        }
        for (Walk& walk : walks) {
            if (walk.number && (walk.steps += steps) >= most_steps) finish(walk, kLost);
        }
    }
}

std::vector<Word> table_of(const WalkPlan& plan, std::vector<Units> ends) {
    std::erase(ends, kLost);
    std::ranges::sort(ends);
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

    const std::vector<AffinePoint> points = ed25519::base_images(ends);
    std::vector<std::pair<std::size_t, Word>> entries;
    for (std::size_t i = 0; i < ends.size(); ++i) {
        const Word key = points[i].x.w[0];
        if ((key & plan.mask()) != 0) throw std::runtime_error("the end of a walk is not distinguished");
        entries.emplace_back(WalkPlan::bucket(key), plan.entry(key, ends[i]));
    }
    std::ranges::sort(entries);

    std::vector<Word> table(WalkPlan::kDirectoryWords);
    for (const auto& [bucket, entry] : entries) ++table[bucket + 1];
    std::partial_sum(table.begin(), table.end(), table.begin());
    for (const auto& [bucket, entry] : entries) table.push_back(entry);
    return table;
}

}  // namespace edhs::generator
