// The search by precomputed walks (walk_table.hpp). It can find δ, but never show that there is none.
#pragma once

#include <optional>

#include "truncate/effort.hpp"
#include "truncate/walk_table.hpp"

namespace edhs::ed25519 {

/// Work is counted in points, as the exhaustive search visits them.
class Walks {
public:
    /// The quickest for a δ that is a multiple of `unit`; none in a build without the tables.
    static std::optional<Walks> for_unit(Units unit);

    /// What it takes to find δ, on average.
    [[nodiscard]] double mean_points() const;

    /// Walks from D until `confirm` gives an answer for a δ. It gives up when there is very likely none, or
    /// sooner if that would add too much to `exhaustive_points`, the search that must follow.
    std::optional<U256> search(const Extended& difference, double exhaustive_points, Effort& effort,
                               const std::function<std::optional<U256>(Units delta)>& confirm) const;

private:
    Walks(const WalkPlan& plan, Units unit);

    /// The steps after which so many herds have all missed δ with the probability e^−hazard.
    [[nodiscard]] double steps_for(double hazard, unsigned herds) const;
    [[nodiscard]] double points_per_step() const;

    const WalkPlan* plan_;
    Units unit_;
    std::size_t classes_;
    std::size_t herd_size_;
};

}  // namespace edhs::ed25519
