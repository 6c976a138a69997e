#include "truncate/walk_table.hpp"

#include <random>

#include "backend/ed25519_kernels.hpp"
#include "backend/search_kernels.hpp"
#include "scalar/invert.hpp"

namespace edhs::ed25519 {

std::vector<AffinePoint> base_images(std::span<const Units> amounts) {
    std::vector<CombSum> sums;
    sums.reserve(amounts.size());
    for (const Units amount : amounts) sums.push_back({{base_multiple_term(amount)}});
    std::vector<Extended> points(amounts.size(), kIdentity);
    active_kernels<Kernels>().add_combs(sums, points.data());
    std::vector<AffinePoint> images(amounts.size());
    active_kernels<SearchKernels>().ed25519_images(points, images.data());
    return images;
}

std::unique_ptr<Jumps> make_jumps(const WalkPlan& plan) {
    // Jumps go both ways, so t of them cover about √t times the length of one. With these, a stored walk
    // strays over a hundredth of the range: too far to cross itself, and seldom out of the range.
    const auto longest = static_cast<Word>((kHalfRange >> (7 + plan.spacing_log2 / 2)) / plan.unit());
    std::mt19937_64 random(plan.depth);  // The standard fixes its output.
    Units amounts[kJumps];
    for (Units& amount : amounts) amount = static_cast<Units>(random() % longest + 1) * plan.unit();

    const std::vector<AffinePoint> points = base_images(amounts);
    auto jumps = std::make_unique<Jumps>();
    for (std::size_t place = 0; place < std::size(jumps->points); ++place) {
        const auto& [u, v] = points[place / 2];
        const bool negative = place % 2 != 0;
        jumps->points[place].set_element(0, u);
        jumps->points[place].set_element(1, negative ? kP25519 - v : v);
        jumps->amounts[place] = static_cast<Word>(negative ? -amounts[place / 2] : amounts[place / 2]);
    }
    return jumps;
}

std::unique_ptr<Herd> make_herd(const WalkPlan& plan, std::span<Walker> walkers) {
    auto herd = std::make_unique_for_overwrite<Herd>();
    herd->size = walkers.size();
    herd->walkers = walkers.data();
    herd->mask = plan.mask();
    return herd;
}

}  // namespace edhs::ed25519
