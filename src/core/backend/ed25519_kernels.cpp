#include "backend/ed25519_kernels.hpp"

#include <memory>

#include "backend/isa.hpp"
#include "curve/comb.hpp"
#include "curve/decode.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/lane_straus.hpp"
#include "curve/pippenger.hpp"
#include "curve/straus.hpp"
#include "scalar/lane_lagrange.hpp"

namespace edhs::ed25519 {
namespace {

template <class R>
auto half_of() {
    if constexpr (requires { typename R::Half; }) {
        return typename R::Half{};
    } else {
        return R{};
    }
}
using HalfField = decltype(half_of<WideField>());

Extended stored(const PointGroup::Point& point) {
    Extended out;
    PointGroup::store(point, &out);
    return out;
}

void decode_all(std::span<const U256> encodings, Affine* points, bool* on_curve) {
    constexpr unsigned kLanes = WideField::kLanes;
    for (std::size_t done = 0; done < encodings.size();) {
        const auto decode = [&]<class R, unsigned K>() {
            const std::size_t left = encodings.size() - done,
                              count = left < K * R::kLanes ? left : K * R::kLanes;
            decode_group<R, K>(&encodings[done], count, points + done, on_curve + done);
            done += count;
        };
        const std::size_t left = encodings.size() - done;
        if (left == 1 && PairField::kLanes == 1) {  // NOLINT(bugprone-branch-clone): not on every back end.
            decode.operator()<PairField, 1>();
        } else if (left <= kPairChains * PairField::kLanes) {
            decode.operator()<PairField, kPairChains>();
        } else if (left <= kLanes) {
            decode.operator()<HalfField, kLanes / HalfField::kLanes>();
        } else {
            decode.operator()<WideField, 2>();
        }
    }
}

Extended straus_sum(std::span<const Term> terms, std::span<const TableTerm> table_terms) {
    using Algorithm = Straus<PointGroup, 4>;
    Algorithm::Scratch few[4];
    const std::size_t count = terms.size() + table_terms.size();
    const std::unique_ptr<Algorithm::Scratch[]> many(count > 4 ? new Algorithm::Scratch[count] : nullptr);
    return stored(Algorithm::sum(terms, table_terms, many ? many.get() : few));
}

template <template <class, class> class Algorithm>
Extended sum_by(std::span<const Term> terms) {
    return stored(Algorithm<WideField, PointGroup>::sum(terms));
}

Extended comb_sum(const CombSum& sum) { return stored(Combs<WideField, PointGroup>::one(sum)); }

template <class Words>
constexpr decltype(Kernels::propose_halves) proposer() {
    if constexpr (WideField::kLanes < 4 || std::is_scalar_v<Words>) {
        return nullptr;
    } else {
        using Reals = double __attribute__((vector_size(8 * WideField::kLanes)));
        return shielded<LaneLagrange<Words, Reals>::propose>;
    }
}

constexpr Costs kCosts{WideField::kLanes, HalfField::kLanes, kStepCost};

void all_short_sums(std::span<const ShortSum> sums, Extended* results) {
    for (std::size_t done = 0; done < sums.size();) {
        const std::size_t left = sums.size() - done, lanes = kCosts.lanes_for(left);
        const auto in_lanes = [&]<class R>() {
            if constexpr (R::kLanes > 1) {
                LaneStraus<R, PointGroup>::short_sums(&sums[done], left < lanes ? left : lanes,
                                                      results + done);
            }
        };
        if (lanes == 1) {
            const BaseTerms base = split_base_terms(sums[done].base_scalar);
            results[done] = straus_sum(sums[done].terms, base.halves);
        } else {
            // NOLINTNEXTLINE(bugprone-branch-clone): not on every back end.
            lanes == kCosts.lanes ? in_lanes.operator()<WideField>() : in_lanes.operator()<HalfField>();
        }
        done += lanes;
    }
}

void all_run_sums(std::span<const RunSum> sums, std::size_t pairs, Extended* results) {
    constexpr std::size_t kLanes = WideField::kLanes;
    for (std::size_t done = 0; done < sums.size(); done += kLanes) {
        const std::size_t count = sums.size() - done < kLanes ? sums.size() - done : kLanes;
        LaneStraus<WideField, PointGroup>::run_sums(&sums[done], count, pairs, results + done);
    }
}

void add_all_combs(std::span<const CombSum> sums, Extended* totals) {
    using Lane = LaneGroup<WideField>;
    for (std::size_t done = 0; done < sums.size(); done += Lane::kLanes) {
        const std::size_t count = sums.size() - done < Lane::kLanes ? sums.size() - done : Lane::kLanes;
        if (2 * count <= Lane::kLanes) {
            for (std::size_t i = done; i < sums.size(); ++i) {
                PointGroup::Point sum = Combs<WideField, PointGroup>::one(sums[i]);
                PointGroup::add(sum, PointGroup::cached(PointGroup::load(totals[i])));
                totals[i] = stored(sum);
            }
            return;
        }
        Lane::Point points = Lane::load(totals + done, count);
        Combs<WideField, PointGroup>::add_each(points, &sums[done], count);
        Lane::store(points, totals + done, count);
    }
}

}  // namespace

constinit const Kernels Kernels::EDHS_ISA = {
    .backend = Backend::EDHS_ISA,
    .costs = kCosts,
    .propose_halves = proposer<WideField::Lanes>(),
    .decode = shielded<decode_all>,
    .encode = shielded<encode_all<WideField, NarrowField>>,
    .fill_comb = shielded<edhs::fill_comb<WideField, NarrowField, PointGroup>>,
    .straus = shielded<straus_sum>,
    .lane_straus = shielded<sum_by<LaneStraus>>,
    .pippenger = shielded<sum_by<Pippenger>>,
    .comb = shielded<comb_sum>,
    .short_sums = shielded<all_short_sums>,
    .run_sums = shielded<all_run_sums>,
    .add_combs = shielded<add_all_combs>,
};

}  // namespace edhs::ed25519
