#include "verify/batch_claims.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "backend/ed25519_kernels.hpp"
#include "curve/ed25519_ops.hpp"
#include "verify/policy.hpp"
#include "verify/single.hpp"

namespace edhs::ed25519 {
namespace {

/// Screens the claims and decodes their points, each distinct key once. Claims that fail get their verdicts;
/// the others become records, sorted by key, whose verdicts are `mismatch` until they are found valid.
class DecodedBatch {
public:
    DecodedBatch(std::span<const Claim> claims, Policy policy, std::span<Verdict> verdicts) {
        std::vector<std::size_t> passed;
        passed.reserve(claims.size());
        for (std::size_t i = 0; i < claims.size(); ++i) {
            const Verdict verdict = screen(claims[i], policy);
            if (verdict == Verdict::valid) passed.push_back(i);
            verdicts[i] = verdict == Verdict::valid ? Verdict::mismatch : verdict;
        }
        std::sort(passed.begin(), passed.end(),
                  [&](auto a, auto b) { return claims[a].key < claims[b].key; });

        std::vector<U256> encodings;
        encodings.reserve(2 * passed.size());
        points_ = std::make_unique_for_overwrite<Affine[]>(2 * passed.size());
        records_.reserve(passed.size());
        const auto point_for = [&](const U256& encoding) {
            encodings.push_back(encoding);
            return &points_[encodings.size() - 1];
        };
        for (const std::size_t i : passed) {
            const bool repeated = !records_.empty() && records_.back().claim->key == claims[i].key;
            const Affine* key = repeated ? records_.back().key : point_for(claims[i].key);
            records_.push_back({&claims[i], key, point_for(claims[i].r), &verdicts[i]});
        }

        const auto on_curve = std::make_unique<bool[]>(encodings.size());
        active_kernels<Kernels>().decode(encodings, points_.get(), on_curve.get());
        const auto is_point = [&](const Affine* p) {
            return on_curve[static_cast<std::size_t>(p - points_.get())];
        };
        std::erase_if(records_, [&](const Record& record) {
            if (is_point(record.key) && is_point(record.r)) return false;
            *record.verdict = is_point(record.key) ? Verdict::r_not_on_curve : Verdict::key_not_on_curve;
            return true;
        });
    }

    std::span<Record> records() { return records_; }

private:
    std::unique_ptr<Affine[]> points_;
    std::vector<Record> records_;
};

/// Checks each record's own equation, several at a time. Returns how many are invalid.
std::size_t verify_exactly(std::span<const Record> records, Policy policy) {
    constexpr std::size_t kGroup = 16;  // A multiple of every back end's lanes.
    const Halving halve = halving_for(policy);
    std::size_t invalid = 0;
    for (std::size_t first = 0; first < records.size(); first += kGroup) {
        const auto group = records.subspan(first, std::min(kGroup, records.size() - first));
        ShortSum sums[kGroup];
        for (std::size_t i = 0; i < group.size(); ++i) {
            sums[i] =
                halved_equation(group[i].claim->s, halve(group[i].claim->h), *group[i].key, *group[i].r);
        }
        Extended differences[kGroup] = {};
        active_kernels<Kernels>().short_sums({sums, group.size()}, differences);
        for (std::size_t i = 0; i < group.size(); ++i) {
            const bool holds = equation_holds(policy, differences[i]);
            *group[i].verdict = holds ? Verdict::valid : Verdict::mismatch;
            invalid += holds ? 0 : 1;
        }
    }
    return invalid;
}

/// Settles records by their combined equation, and finds the culprits of one that fails by halving it.
class CulpritSearch {
public:
    CulpritSearch(std::span<const Record> records, BatchEquation::Kind kind, Policy policy,
                  Summation summation)
        : records_(records), equation_(kind, records, summation), policy_(policy) {}

    /// The first `sample` records are verified exactly; if they are all bad, the rest get the same treatment.
    void run(std::size_t sample) {
        settle_exactly(0, sample);
        const std::size_t end = records_.size();
        is_crowded(end - sample) ? settle_exactly(sample, end)
                                 : settle(sample, end, equation_.sum(sample, end));
    }

private:
    /// Whether a run probably holds so many culprits, going by the records settled so far, that halving it
    /// down to each of them would cost more than verifying all of it.
    [[nodiscard]] bool is_crowded(std::size_t size) const {
        return invalid_ >= 2 && invalid_ * size >= 6 * settled_;
    }

    void settle_exactly(std::size_t begin, std::size_t end) {
        invalid_ += verify_exactly(records_.subspan(begin, end - begin), policy_);
        settled_ += end - begin;
    }

    void settle(std::size_t begin, std::size_t end, const Extended& sum) {
        const std::size_t size = end - begin;
        if (has_small_order(sum)) {
            for (const Record& record : records_.subspan(begin, size)) *record.verdict = Verdict::valid;
            settled_ += size;
        } else if (size == 1) {  // A multiple of its own difference is not small, so neither is that.
            ++invalid_;
            ++settled_;
        } else if (is_crowded(size)) {
            settle_exactly(begin, end);
        } else {
            const std::size_t middle = begin + size / 2;
            const Extended left = equation_.sum(begin, middle);
            settle(begin, middle, left);
            settle(middle, end, add(sum, left, true));
        }
    }

    std::span<const Record> records_;
    BatchEquation equation_;
    Policy policy_;
    std::size_t settled_ = 0, invalid_ = 0;
};

/// Of the records that share a challenge, one enters the hEEA equation. If it is valid, its s is the only one
/// that can be valid with its A and R; whatever that does not settle is verified exactly.
void verify_by_heea(std::span<const Record> records, Policy policy, Summation summation) {
    std::vector<std::size_t> by_challenge(records.size()), leader(records.size());
    std::iota(by_challenge.begin(), by_challenge.end(), 0);
    const auto h = [&](std::size_t i) -> const U256& { return records[i].claim->h; };
    std::sort(by_challenge.begin(), by_challenge.end(), [&](auto a, auto b) { return h(a) < h(b); });
    for (std::size_t k = 0; k < records.size(); ++k) {
        const std::size_t i = by_challenge[k];
        leader[i] = k > 0 && h(by_challenge[k - 1]) == h(i) ? leader[by_challenge[k - 1]] : i;
    }

    std::vector<Record> leaders, unsettled;
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (leader[i] == i) leaders.push_back(records[i]);
    }
    CulpritSearch(leaders, BatchEquation::heea, policy, summation).run(0);

    for (std::size_t i = 0; i < records.size(); ++i) {
        if (leader[i] == i) continue;
        const Record &own = records[i], &other = records[leader[i]];
        if (*other.verdict != Verdict::valid || own.key != other.key || own.claim->r != other.claim->r) {
            unsettled.push_back(own);
        } else if (own.claim->s == other.claim->s) {
            *own.verdict = Verdict::valid;
        }
    }
    verify_exactly(unsettled, policy);
}

void verify_records(std::span<const Record> records, const BatchOptions& options, Summation summation) {
    const bool automatic = options.method == BatchMethod::automatic;
    if (!is_cofactored(options.policy) || records.size() < (automatic ? kEquationFrom : 1)) {
        verify_exactly(records, options.policy);
    } else if (options.method == BatchMethod::heea) {
        verify_by_heea(records, options.policy, summation);
    } else {
        CulpritSearch(records, BatchEquation::classic, options.policy, summation)
            .run(automatic && records.size() >= kSampleFrom ? 2 : 0);
    }
}

}  // namespace

void verify_claims(std::span<const Claim> claims, const BatchOptions& options, std::span<Verdict> verdicts,
                   Summation summation) {
    EDHS_ASSERT(claims.size() == verdicts.size());
    if (options.method == BatchMethod::single) {
        const Plan plan{halving_for(options.policy)};
        for (std::size_t i = 0; i < claims.size(); ++i)
            verdicts[i] = verify_claim(claims[i], options.policy, plan);
        return;
    }
    for (std::size_t first = 0; first < claims.size(); first += kLargestBatch) {
        const std::size_t count = std::min(kLargestBatch, claims.size() - first);
        DecodedBatch batch(claims.subspan(first, count), options.policy, verdicts.subspan(first, count));
        verify_records(batch.records(), options, summation);
    }
}

}  // namespace edhs::ed25519
