// Each search is one row (ed25519_range.hpp), and all rows have the same offsets. So the rows of many
// signatures share an inversion, and are walked a slice at a time: one that is solved skips the rest.
#include "truncate/ed25519_batch.hpp"

#include "backend/ed25519_kernels.hpp"
#include "backend/search_kernels.hpp"
#include "base/float_scope.hpp"
#include "curve/ed25519_base.hpp"
#include "truncate/ed25519_range.hpp"
#include "truncate/grid.hpp"
#include "verify/batch_claims.hpp"
#include "verify/policy.hpp"

namespace edhs::ed25519 {
namespace {

constexpr std::size_t kSliceWidth = 16;
/// As many as keep their points in the second-level cache.
constexpr std::size_t kSearchesAtOnce = 512;

class ShallowSearches {
public:
    ShallowSearches(unsigned known, Policy policy)
        : known_(known),
          policy_(policy),
          unit_(Range(KnownBits({}, known)).unit()),
          width_(row_width(kBuiltInGap, unit_)),
          centre_(unit_ == kBuiltInGap ? 0 : half_step(kBuiltInGap, width_)) {}

    /// combs[i] is for the key of claims[i], or has a window of 0.
    void run(std::span<const Claim> claims, std::span<const Comb> combs,
             std::span<std::optional<Solution>> solutions) {
        find_centres(claims, combs, solutions);
        images_.resize(open_.size());
        active_kernels<SearchKernels>().ed25519_images(centres_, images_.data());
        pending_.clear();
        for (std::uint32_t i = 0; i < open_.size(); ++i) {
            images_[i].is_infinity() ? open_[i].solution->reset() : pending_.push_back(i);
        }
        if (unit_ == kBuiltInGap) {
            for (const std::uint32_t i : pending_) note_hit(i, 0, images_[i].x.w[0]);
            confirm_hits();
            return;
        }
        for (std::size_t first = 0; first < width_ && !pending_.empty();) {
            // A few rows take wider slices, or the inversions would be most of the work.
            const std::size_t least = pending_.size() < kMaxRows / 2 ? kMaxRowWidth / 2 : kSliceWidth;
            const std::size_t width = std::min(least, std::bit_floor(width_ - first));
            walk_slice(first, width);
            confirm_hits();
            std::erase_if(pending_, [&](std::uint32_t i) {
                return !*open_[i].solution || (*open_[i].solution)->verdict == Verdict::valid;
            });
            first += width;
        }
    }

private:
    struct Open {
        Range range;
        std::optional<Solution>* solution;
    };

    struct Hit {
        std::uint32_t search;
        Units amount;
        Word key;
    };

    /// Settles the claims that break a rule, and works out D + centre·B for the others.
    void find_centres(std::span<const Claim> claims, std::span<const Comb> combs,
                      std::span<std::optional<Solution>> solutions) {
        const Kernels& kernels = active_kernels<Kernels>();
        std::vector<U256> encodings;  // R, and then A where there is no comb.
        for (std::size_t i = 0; i < claims.size(); ++i) {
            encodings.push_back(claims[i].r);
            if (combs[i].window == 0) encodings.push_back(claims[i].key);
        }
        const auto points = std::make_unique_for_overwrite<Affine[]>(encodings.size());
        const auto on_curve = std::make_unique<bool[]>(encodings.size());
        kernels.decode(encodings, points.get(), on_curve.get());

        std::vector<CombSum> with_comb;
        std::vector<ShortSum> without;
        std::vector<Open> later;
        open_.clear();
        for (std::size_t i = 0, next = 0; i < claims.size(); ++i) {
            const Claim& claim = claims[i];
            const bool has_comb = combs[i].window != 0;
            const std::size_t r = next++, key = has_comb ? 0 : next++;
            const KnownBits known(claim.s, known_);
            Verdict verdict = screen({claim.key, claim.r, known.value(), claim.h}, policy_);
            if (verdict == Verdict::valid) {
                const bool key_is_point = has_comb ? combs[i].table != nullptr : on_curve[key];
                verdict = !key_is_point  ? Verdict::key_not_on_curve
                          : !on_curve[r] ? Verdict::r_not_on_curve
                                         : Verdict::mismatch;
            }
            solutions[i] = Solution{verdict};
            if (verdict != Verdict::mismatch) continue;

            const Range range(known);
            (has_comb ? open_ : later).push_back({range, &solutions[i]});
            if (has_comb) {
                with_comb.push_back(expected_r(range.at(centre_), claim.h, combs[i]));
                with_comb.back().less = &points[r];
            } else {
                without.push_back(
                    {range.at(centre_), {{&points[key], claim.h, true}, {&points[r], {{1}}, true}}});
            }
        }
        open_.insert(open_.end(), later.begin(), later.end());
        centres_.assign(open_.size(), kIdentity);
        kernels.add_combs(with_comb, centres_.data());
        kernels.short_sums(without, centres_.data() + with_comb.size());
    }

    void walk_slice(std::size_t first_offset, std::size_t width) {
        const Filter filter = built_in_filter();
        if (!buffer_) buffer_ = make_walk_buffer(filter);
        const AffinePoint* offsets = &built_in_offsets(width_)[first_offset];
        const std::size_t most = std::min(kMaxNarrowRows, kMaxRows * kMaxRowWidth / width);
        for (std::size_t first = 0; first < pending_.size(); first += most) {
            const auto searches = std::span(pending_).subspan(first, std::min(most, pending_.size() - first));
            AffinePoint centres[kMaxNarrowRows];
            for (std::size_t row = 0; row < searches.size(); ++row) centres[row] = images_[searches[row]];
            if (!active_kernels<SearchKernels>().ed25519_walk({centres, searches.size(), offsets, width},
                                                              *buffer_)) {
                for (const std::uint32_t i : searches) open_[i].solution->reset();
                continue;
            }
            const std::span<const Word> keys(buffer_->keys, searches.size() * 2 * width);
            for (std::size_t i = filter.find(keys); i < keys.size(); i = filter.find(keys, i + 1)) {
                const auto [row, k] = grid_place(width, i);
                const auto skipped = static_cast<Units>(2 * first_offset);
                note_hit(searches[static_cast<std::size_t>(row)],
                         (k + (k > 0 ? skipped : -skipped) + 1) * centre_, keys[i]);
            }
        }
    }

    void note_hit(std::uint32_t search, Units amount, Word key) {
        prefetch_index(key);
        hits_.push_back({search, amount, key});
    }

    /// The only way to an answer. D + δ·B is exactly S·B − R − h·A, so this is the policy's own equation.
    void confirm_hits() {
        std::vector<std::pair<std::uint32_t, Units>> candidates;
        std::vector<CombSum> sums;
        std::vector<Extended> differences;
        sums.reserve(2 * hits_.size());
        differences.reserve(2 * hits_.size());
        for (const Hit& hit : hits_) {
            any_indexed(hit.amount, hit.key, [&](Units delta) {
                if (open_[hit.search].range.admits(delta)) {
                    candidates.emplace_back(hit.search, delta);
                    sums.push_back({{base_multiple_term(delta - centre_)}});
                    differences.push_back(centres_[hit.search]);
                }
                return false;
            });
        }
        hits_.clear();
        active_kernels<Kernels>().add_combs(sums, differences.data());
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            const Open& open = open_[candidates[i].first];
            if (equation_holds(policy_, differences[i]))
                *open.solution = Solution{Verdict::valid, open.range.at(candidates[i].second)};
        }
    }

    unsigned known_;
    Policy policy_;
    Units unit_;
    std::size_t width_;
    Units centre_;  // The amount at the centre of the row, which is also its H.
    std::unique_ptr<WalkBuffer> buffer_;

    // One element for each search that has passed the rules.
    std::vector<Open> open_;
    std::vector<Extended> centres_;
    std::vector<AffinePoint> images_;

    std::vector<std::uint32_t> pending_;
    std::vector<Hit> hits_;
};

}  // namespace

std::vector<std::optional<Solution>> search_shallow(std::span<const Claim> claims, unsigned known,
                                                    Policy policy, KeyCache& keys) {
    EDHS_ASSERT(known >= kShallowFrom && known < 256);
    const FloatScope scope;
    // Without a comb, a key is decoded and doubled 252 times, which takes half as long again as a short sum.
    const double otherwise =
        1.5 * active_kernels<Kernels>().costs.exact(claims.size()) / static_cast<double>(claims.size());
    const KeyGroups groups = group_by_key(claims);
    const std::vector<Comb> of_group = combs_for(claims, groups, keys, otherwise + Costs::kDecode);
    std::vector<Comb> combs;
    combs.reserve(claims.size());
    for (const std::uint32_t group : groups.group_of) combs.push_back(of_group[group]);

    std::vector<std::optional<Solution>> solutions(claims.size());
    ShallowSearches searches(known, policy);
    for (std::size_t first = 0; first < claims.size(); first += kSearchesAtOnce) {
        const std::size_t count = std::min(kSearchesAtOnce, claims.size() - first);
        searches.run(claims.subspan(first, count), std::span(combs).subspan(first, count),
                     std::span(solutions).subspan(first, count));
    }
    return solutions;
}

}  // namespace edhs::ed25519
