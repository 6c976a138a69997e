// The search for one S, in the terms of ed25519_range.hpp.
//
// Only the compiled-in table can tell j. A hit in a larger one shows that δ − a is a multiple of that table's
// gap, which is the same problem again, and a short one for the compiled-in table.
#include "truncate/ed25519_search.hpp"

#include <algorithm>

#include "backend/ed25519_kernels.hpp"
#include "backend/search_kernels.hpp"
#include "base/float_scope.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/ed25519_ops.hpp"
#include "truncate/ed25519_range.hpp"
#include "truncate/ed25519_walks.hpp"
#include "truncate/grid.hpp"
#include "verify/policy.hpp"

namespace edhs::ed25519 {
namespace {

/// Up to this many steps in the compiled-in table, neither another table nor walks could repay their set-up.
constexpr Units kShortWalk = 1 << 12;

class Search {
public:
    /// `difference` is D.
    Search(const Extended& difference, const Range& range, Policy policy)
        : difference_(difference), range_(range), policy_(policy) {}

    /// Finds S if δ − origin is a multiple of `unit`, a power of two up to the table's gap.
    [[nodiscard]] std::optional<U256> in_built_in_table(Units origin, Units unit, Effort& effort) const {
        if (unit == kBuiltInGap) {
            AffinePoint point;
            fill_steps(difference_, origin, 0, {&point, 1});
            return look_up(origin, point);
        }
        const auto resolve = [&](Units a, Word key) { return look_up_index(a, key); };
        return walk(origin, unit, kBuiltInGap, built_in_offsets(row_width(kBuiltInGap, unit)),
                    built_in_filter(), effort, resolve);
    }

    [[nodiscard]] std::optional<U256> in_table(const Table& table, Units unit, Effort& effort) const {
        const Units gap = kHalfRange >> table.entries_log2;
        AffinePoint room[kMaxRowWidth];
        const std::span offsets(room, row_width(gap, unit));
        const Units half = half_step(gap, offsets.size());
        fill_steps(kIdentity, half, 2 * half, offsets);
        return walk(0, unit, gap, offsets, table.filter, effort, [&](Units a, Word) {
            Effort on_this_thread;
            return in_built_in_table(a, gap, on_this_thread);
        });
    }

    [[nodiscard]] std::optional<U256> by_x_only_steps(Units unit) const {
        const Units count = std::min(kBuiltInGap / unit, static_cast<Units>(kMaxXOnlyKeys));
        Effort effort;
        if (count < static_cast<Units>(2 * kStrands)) return in_built_in_table(0, unit, effort);

        const Filter filter = built_in_filter();
        const std::unique_ptr<WalkBuffer> buffer = make_walk_buffer(filter);
        AffinePoint stride, seeds[2 * kStrands];
        fill_steps(kIdentity, static_cast<Units>(kStrands) * unit, 0, {&stride, 1});
        for (Units first = 0; first < kBuiltInGap; first += count * unit) {
            fill_steps(difference_, first, unit, seeds);
            if (std::ranges::any_of(seeds, &AffinePoint::is_infinity) ||
                !active_kernels<SearchKernels>().ed25519_walk_x_only(
                    seeds, stride.x, static_cast<std::size_t>(count), *buffer)) {
                return in_built_in_table(0, unit, effort);  // It knows what to make of the point at infinity.
            }
            const std::span<const Word> keys(buffer->keys, static_cast<std::size_t>(count));
            for (std::size_t i = filter.find(keys); i < keys.size(); i = filter.find(keys, i + 1)) {
                if (const std::optional<U256> s =
                        look_up_index(first + static_cast<Units>(i) * unit, keys[i]))
                    return s;
            }
        }
        return std::nullopt;
    }

    /// The only way to an answer. D + δ·B is exactly S·B − R − h·A, so this is the policy's own equation.
    [[nodiscard]] std::optional<U256> confirm(Units delta) const {
        if (!range_.admits(delta) || !equation_holds(policy_, shifted(difference_, delta)))
            return std::nullopt;
        return range_.at(delta);
    }

private:
    /// Each row spans one gap evenly, whatever the unit, and the next row lies one unit further on.
    template <class Resolver>
    std::optional<U256> walk(Units origin, Units unit, Units gap, std::span<const AffinePoint> offsets,
                             const Filter& filter, Effort& effort, const Resolver& resolve) const {
        const Units half = half_step(gap, offsets.size());
        const auto amount_at = [&](GridPlace place) {
            return origin + static_cast<Units>(place.row) * unit + (place.k + 1) * half;
        };
        const auto centres = [&](std::uint64_t first, std::span<AffinePoint> out) {
            fill_steps(difference_, amount_at({first, 0}), unit, out);
        };
        const auto rows = static_cast<std::uint64_t>(std::max<Units>(2 * half / unit, 1));
        return search_grid({active_kernels<SearchKernels>().ed25519_walk, offsets, rows, centres}, filter,
                           effort, [&](GridPlace place, std::optional<Word> key) {
                               return key ? resolve(amount_at(place), *key) : confirm(amount_at(place));
                           });
    }

    [[nodiscard]] std::optional<U256> look_up(Units a, const AffinePoint& point) const {
        return point.is_infinity() ? confirm(a) : look_up_index(a, point.x.w[0]);
    }

    [[nodiscard]] std::optional<U256> look_up_index(Units a, Word key) const {
        std::optional<U256> s;
        any_indexed(a, key, [&](Units delta) { return (s = confirm(delta)).has_value(); });
        return s;
    }

    const Extended& difference_;
    const Range& range_;
    Policy policy_;
};

}  // namespace

std::optional<Solution> search(const Claim& claim, const KnownBits& known, Policy policy,
                               SearchTable::State& tables, Effort& effort, Strategy strategy) {
    const Verdict screened = screen({claim.key, claim.r, known.value(), claim.h}, policy);
    if (screened != Verdict::valid) return Solution{screened};

    const Kernels& kernels = active_kernels<Kernels>();
    const U256 encodings[] = {claim.key, claim.r};
    Affine points[2];
    bool on_curve[2];
    kernels.decode(std::span(encodings), points, on_curve);
    if (!on_curve[0]) return Solution{Verdict::key_not_on_curve};
    if (!on_curve[1]) return Solution{Verdict::r_not_on_curve};

    const Range range(known);
    const Units unit = range.unit();
    const BaseTerms base = split_base_terms(range.at(0));
    const Term key_term{&points[0], claim.h, true};
    const Extended difference = add(kernels.straus({&key_term, 1}, std::span(base.halves)), points[1], true);

    const Search search(difference, range, policy);
    const unsigned range_log2 = 251 - range.bits();
    std::optional<U256> s;
    if (strategy == Strategy::x_only) {
        s = search.by_x_only_steps(unit);
    } else if (kBuiltInGap / unit <= kShortWalk) {
        s = search.in_built_in_table(0, unit, effort);
    } else {
        const FloatScope scope;
        const std::optional<Walks> walks =
            strategy == Strategy::exhaustive ? std::nullopt : Walks::for_unit(unit);
        if (const auto afterwards =
                walks ? tables.points_after_walks(range_log2, walks->mean_points()) : std::nullopt) {
            s = walks->search(difference, *afterwards, effort,
                              [&](Units delta) { return search.confirm(delta); });
            if (!s && strategy == Strategy::quick) return std::nullopt;
        }
        if (!s) {
            const std::optional<Table> table = tables.table_for(range_log2, effort);
            s = table ? search.in_table(*table, unit, effort) : search.in_built_in_table(0, unit, effort);
        }
    }
    return s ? Solution{Verdict::valid, *s} : Solution{Verdict::mismatch};
}

}  // namespace edhs::ed25519
