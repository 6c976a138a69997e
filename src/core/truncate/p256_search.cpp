// A signature is valid if (s/r)·R = ±P, where P = (digest/r)·G + Q and R is either point with x = r; dividing
// by r leaves Q with no factor. Write s = s0 + t·2^n, with s0 known and t small, and let K =
// (s0/r)·R and W = (2^n/r)·R. Then K ± P + t·W is the point at infinity: a short discrete logarithm for each
// sign. The baby steps j·W, for j from 1 to J, serve both; and as a key stands for −j·W too, the giant steps
// can be 2J apart. Nothing can be computed beforehand, since W depends on the signature.
#include "truncate/p256_search.hpp"

#include <algorithm>

#include "scalar/p256_scalar.hpp"
#include "truncate/grid.hpp"
#include "verify/p256_keys.hpp"

namespace edhs::p256 {
namespace {

/// A baby step takes 8 bytes of filter, and 4 for the tag that tells which step a key belongs to.
constexpr std::size_t kBytesPerBabyStep = 12;

/// The grid of start + (2i + 1)·half, for i below `count`: a power of two, at least 2·kMinRowWidth.
class OddMultiples {
public:
    OddMultiples(const P256Kernels& kernels, const Jacobian& half, std::uint64_t count)
        : kernels_(kernels),
          half_(half),
          width_(width_for(count)),
          rows_(count / (2 * width_)),
          row_step_(kernels.small_multiple(4 * width_, half)) {
        kernels.progression(half, kernels.small_multiple(2, half), width_, offsets_);
    }

    /// The odd multiple at a place; an even one at a centre.
    [[nodiscard]] std::int64_t multiple_at(GridPlace place) const {
        return static_cast<std::int64_t>((4 * place.row + 2) * width_) + place.k;
    }
    [[nodiscard]] std::int64_t multiple_of_key(std::uint64_t index) const {
        return multiple_at(grid_place(width_, index));
    }

    [[nodiscard]] Grid grid(const Jacobian& start) const {
        const auto centres = [this, start](std::uint64_t first, std::span<AffinePoint> out) {
            const Jacobian way = kernels_.small_multiple(static_cast<Word>(multiple_at({first, 0})), half_);
            kernels_.progression(kernels_.add(start, way), row_step_, out.size(), out.data());
        };
        return {kernels_.walk, {offsets_, width_}, rows_, centres};
    }

private:
    /// An offset costs as much as a centre, so there should be about as many of each.
    static std::size_t width_for(std::uint64_t count) {
        return std::clamp(std::size_t{1} << (std::countr_zero(count) / 2), kMinRowWidth, kMaxRowWidth);
    }

    const P256Kernels& kernels_;
    Jacobian half_;
    std::size_t width_;
    std::uint64_t rows_;
    Jacobian row_step_;
    AffinePoint offsets_[kMaxRowWidth];
};

struct StepCounts {
    unsigned babies_log2;
    std::uint64_t babies;
    std::uint64_t giants;  ///< For each sign.
};

/// A failing search takes J + range/J steps, and a successful one half of the second term; so J is the root
/// of the range, rounded down.
StepCounts step_counts(unsigned range_log2, std::size_t memory_limit) {
    unsigned log2 = std::max(range_log2 / 2, 4U);
    while (log2 > 16 && kBytesPerBabyStep << log2 > memory_limit) --log2;
    const std::uint64_t giants = (std::uint64_t{1} << range_log2) >> (log2 + 1);
    return {log2, std::uint64_t{1} << log2, std::max<std::uint64_t>(giants, 2 * kMinRowWidth)};
}

}  // namespace

bool may_be_prepared(const U256& r, const KnownBits& known) {
    return r >= kLeastUnambiguousR && r < kOrder && known.value().bit_length() < 256;
}

std::size_t search_memory(const Range& range) {
    const StepCounts counts = step_counts(range.size_log2, SIZE_MAX);
    return counts.babies_log2 > 16 ? kBytesPerBabyStep << counts.babies_log2 : 0;
}

Solution search(const Incomplete& signature, const Range& range, std::size_t memory_limit, Effort& effort) {
    const P256Kernels& kernels = active_kernels<P256Kernels>();
    const std::optional<Affine> key = decode_keys(kernels, {&signature.key, 1})[0];
    if (!key) return {Verdict::key_not_on_curve};
    AffinePoint lifted{signature.r, {}};
    kernels.lift(&lifted, 1);
    Affine r;
    if (!kernels.to_affine(lifted, r)) return {Verdict::mismatch};
    Reciprocal over_r;
    invert_all({&signature.r, 1}, {&over_r, 1});
    const Jacobian p =
        kernels.add(kernels.comb_multiple(generator_comb(), signature.digest * over_r), jacobian(*key));
    if (p.z.is_zero()) return {Verdict::mismatch};  // Only s = 0 would match.

    const U256 one{{1}}, half_step = range.shift > 0 ? one << (range.shift - 1) : (kOrder + one) >> 1;
    Jacobian multiples[2];
    kernels.two_multiples(r, {range.first * over_r, half_step * over_r}, multiples);
    const Jacobian &known_part = multiples[0], &half_w = multiples[1];
    Jacobian start;  // K + P, and then K − P.
    const auto confirmed = [&](std::int64_t t) -> std::optional<U256> {
        if (t < 0 || t >> range.size_log2 != 0) return std::nullopt;
        if (!kernels.add(start, kernels.small_multiple(2 * static_cast<Word>(t), half_w)).z.is_zero())
            return std::nullopt;
        const U256 s = range.first + (U256{{static_cast<Word>(t)}} << range.shift);
        return is_in_range(s) ? std::optional(s) : std::nullopt;
    };

    // Baby step j is W/2 + (2j − 1)·W/2.
    const StepCounts counts = step_counts(range.size_log2, memory_limit);
    effort.expect(counts.babies + 2 * counts.giants);
    const OddMultiples babies(kernels, half_w, counts.babies);
    FilterMemory memory(counts.babies_log2 + 3);
    const std::shared_ptr<void> tag_memory = table_memory(counts.babies * sizeof(std::uint32_t));
    const std::span tags(static_cast<std::uint32_t*>(tag_memory.get()),
                         static_cast<std::size_t>(counts.babies));
    fill_filter(babies.grid(half_w), memory, effort, tags);

    // The giant steps are K ± P + m·J·W for odd m. One that is ±j·W gives t = m·J ∓ j.
    const OddMultiples giants(kernels, kernels.small_multiple(2 * counts.babies, half_w), counts.giants);
    const auto handle = [&](GridPlace place, std::optional<Word> giant_key) -> std::optional<U256> {
        const std::int64_t middle = giants.multiple_at(place) * static_cast<std::int64_t>(counts.babies);
        if (!giant_key) return confirmed(middle);
        for (auto tag = tags.begin();; ++tag) {
            tag = std::find(tag, tags.end(), static_cast<std::uint32_t>(*giant_key));
            if (tag == tags.end()) return std::nullopt;
            const std::int64_t j =
                (babies.multiple_of_key(static_cast<std::uint64_t>(tag - tags.begin())) + 1) / 2;
            for (const std::int64_t t : {middle - j, middle + j}) {
                if (const std::optional<U256> s = confirmed(t)) return s;
            }
        }
    };
    for (const Jacobian& signed_p : {p, negative(p)}) {
        start = kernels.add(known_part, signed_p);
        if (const std::optional<U256> s = search_grid(giants.grid(start), memory.filter(), effort, handle)) {
            return {Verdict::valid, *s};
        }
    }
    return {Verdict::mismatch};
}

}  // namespace edhs::p256
