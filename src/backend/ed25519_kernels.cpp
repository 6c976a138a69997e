#include "backend/ed25519_kernels.hpp"

#include <memory>

#include "backend/isa.hpp"
#include "curve/comb.hpp"
#include "curve/decode.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/lane_straus.hpp"
#include "curve/pippenger.hpp"
#include "curve/straus.hpp"

namespace edhs::ed25519 {
namespace {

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
            decode.operator()<WideField, 1>();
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

Extended pippenger_sum(std::span<const Term> terms) { return stored(Pippenger<PointGroup, 4>::sum(terms)); }

Extended comb_terms_sum(std::span<const CombTerm> terms) { return stored(comb_sum<PointGroup>(terms)); }

template <class R>
void all_short_sums(std::span<const ShortSum> sums, Extended* results) {
    constexpr std::size_t kLanes = R::kLanes;
    std::size_t done = 0;
    if constexpr (kLanes > 1) {
        // Idle lanes cost as much as busy ones, so a group must be three-quarters full to pay.
        while (4 * (sums.size() - done) >= 3 * kLanes) {
            const std::size_t count = sums.size() - done < kLanes ? sums.size() - done : kLanes;
            LaneStraus<R>::sum(&sums[done], count, base_comb_term({}).table, results + done);
            done += count;
        }
    }
    for (; done < sums.size(); ++done) {
        const BaseTerms base = split_base_terms(sums[done].base_scalar);
        results[done] = straus_sum(sums[done].terms, base.halves);
    }
}

}  // namespace

constinit const Kernels Kernels::EDHS_ISA = {
    Backend::EDHS_ISA, WideField::kLanes,         decode_all, straus_sum, pippenger_sum,
    comb_terms_sum,    all_short_sums<WideField>,
};

}  // namespace edhs::ed25519
