// A signature is valid if s·R = ±P, where P = digest·G + r·Q and R is either point with x = r. Write
// s = s0 + t·2^n, with s0 known and t below 2^(255−n), and W = 2^n·R. Then t·W = ±P − s0·R: a short discrete
// logarithm for each sign. The baby steps j·W, for j from 1 to J, serve both; and as a key stands for −j·W
// too, the giant steps can be 2J apart. Nothing can be computed beforehand, since W depends on the signature.
#include "truncate/p256_search.hpp"

#include <algorithm>

#include "backend/p256_kernels.hpp"
#include "curve/p256.hpp"
#include "scalar/p256_scalar.hpp"
#include "truncate/grid.hpp"

namespace edhs::p256 {
namespace {

/// A baby step takes 8 bytes of filter, and 4 for the tag that tells which step a key belongs to.
constexpr std::size_t kBytesPerBabyStep = 12;

/// The point at infinity if the bytes are no point.
AffinePoint decode_key(const P256Kernels& kernels, ByteView key) {
    const U256 x = load_big_endian(&key[1]);
    if (x >= kPrime) return {};
    if (key.size() == 33) return key[0] == 2 || key[0] == 3 ? kernels.lift(x, key[0] == 3) : AffinePoint{};
    const AffinePoint point = kernels.lift(x, (key[64] & 1) != 0);
    return key[0] == 4 && point.y == load_big_endian(&key[33]) ? point : AffinePoint{};
}

/// The grid of start + (2i + 1)·half, for i below `count`: a power of two, at least 2·kMinRowWidth.
class OddMultiples {
public:
    OddMultiples(const P256Kernels& kernels, const AffinePoint& half, std::uint64_t count)
        : kernels_(kernels), half_(half), width_(width_for(count)), rows_(count / (2 * width_)) {
        kernels.progression(half, kernels.combine({{2}}, half, {}, {}), width_, offsets_);
        row_step_ = kernels.combine({{4 * width_}}, half, {}, {});
    }

    /// The odd multiple at a place; an even one at a centre.
    [[nodiscard]] std::int64_t multiple_at(GridPlace place) const {
        return static_cast<std::int64_t>((4 * place.row + 2) * width_) + place.k;
    }
    [[nodiscard]] std::int64_t multiple_of_key(std::uint64_t index) const {
        return multiple_at(grid_place(width_, index));
    }

    [[nodiscard]] Grid grid(const AffinePoint& start) const {
        const auto centres = [this, start](std::uint64_t first, std::span<AffinePoint> out) {
            const U256 multiple{{static_cast<Word>(multiple_at({first, 0}))}};
            kernels_.progression(kernels_.combine({{1}}, start, multiple, half_), row_step_, out.size(),
                                 out.data());
        };
        return {kernels_.walk, {offsets_, width_}, rows_, centres};
    }

private:
    /// An offset costs as much as a centre, so there should be about as many of each.
    static std::size_t width_for(std::uint64_t count) {
        return std::clamp(std::size_t{1} << (std::countr_zero(count) / 2), kMinRowWidth, kMaxRowWidth);
    }

    const P256Kernels& kernels_;
    AffinePoint half_;
    std::size_t width_;
    std::uint64_t rows_;
    AffinePoint row_step_;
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

Solution search(const Claim& claim, const KnownBits& known, std::size_t memory_limit, Effort& effort) {
    const P256Kernels& kernels = active_kernels<P256Kernels>();
    const AffinePoint key = decode_key(kernels, claim.key);
    if (key.is_infinity()) return {Verdict::key_not_on_curve};
    const AffinePoint r = kernels.lift(claim.r, false);
    const AffinePoint p = kernels.combine(claim.digest, kGenerator, claim.r, key);
    if (r.is_infinity() || p.is_infinity()) return {Verdict::mismatch};

    const unsigned n = known.count();
    const auto confirmed = [&](std::int64_t t) -> std::optional<U256> {
        if (t < 0 || t >> (255 - n) != 0) return std::nullopt;
        const U256 s = known.value() + (U256{{static_cast<Word>(t)}} << n);
        const AffinePoint product = kernels.combine(s, r, {}, {});
        return !product.is_infinity() && product.x == p.x ? std::optional(s) : std::nullopt;
    };

    // Baby step j is W/2 + (2j − 1)·W/2.
    const StepCounts counts = step_counts(255 - n, memory_limit);
    effort.expect(counts.babies + 2 * counts.giants);
    const AffinePoint half_w = kernels.combine(U256{{1}} << (n - 1), r, {}, {});
    const OddMultiples babies(kernels, half_w, counts.babies);
    FilterMemory memory(counts.babies_log2 + 3);
    std::vector<std::uint32_t> tags(counts.babies);
    fill_filter(babies.grid(half_w), memory, effort, tags);

    // The giant steps are s0·R ∓ P + m·J·W for odd m. One that is ±j·W gives t = m·J ∓ j.
    const OddMultiples giants(kernels, kernels.combine({{2 * counts.babies}}, half_w, {}, {}), counts.giants);
    const auto handle = [&](GridPlace place, std::optional<Word> giant_key) -> std::optional<U256> {
        const std::int64_t middle = giants.multiple_at(place) * static_cast<std::int64_t>(counts.babies);
        if (!giant_key) return confirmed(middle);
        for (auto tag = tags.cbegin();; ++tag) {
            tag = std::find(tag, tags.cend(), static_cast<std::uint32_t>(*giant_key));
            if (tag == tags.cend()) return std::nullopt;
            const std::int64_t j =
                (babies.multiple_of_key(static_cast<std::uint64_t>(tag - tags.cbegin())) + 1) / 2;
            for (const std::int64_t t : {middle - j, middle + j}) {
                if (const std::optional<U256> s = confirmed(t)) return s;
            }
        }
    };
    const AffinePoint known_part = kernels.combine(known.value(), r, {}, {});
    for (const AffinePoint& signed_p : {p, negative(p)}) {
        const Grid grid = giants.grid(kernels.combine({{1}}, known_part, {{1}}, signed_p));
        if (const std::optional<U256> s = search_grid(grid, memory.filter(), effort, handle)) {
            return {Verdict::valid, *s};
        }
    }
    return {Verdict::mismatch};
}

}  // namespace edhs::p256
