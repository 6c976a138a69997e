#include <cfenv>

#include "field_kernels.hpp"
#include "support/backends.hpp"
#include "support/numbers.hpp"

namespace edhs::test {
namespace {

/// A limb of at most `bound`, nearly always one at which a carry or a reduction changes.
Word hard_limb(Random& random, Word bound, unsigned width, std::size_t style) {
    const Word full = ~Word{0} >> (64 - width);
    const Word choices[] = {bound,
                            full,
                            0,
                            bound - random.below(40),
                            full - random.below(40),
                            full + random.below(3),
                            random.below(40),
                            full >> 1,
                            random.extreme<1>().w[0] & full,
                            random.word()};
    const Word limb = choices[style < 3 && random.below(5) != 0 ? style : random.below(std::size(choices))];
    return limb <= bound ? limb : limb % bound;
}

void check_probe(const FieldProbe& probe, Random& random) {
    const mpz_class p = (mpz_class(1) << 255) - 19;
    RawLimbs raw[2] = {};
    mpz_class values[2][8];
    for (unsigned operand = 0; operand < 2; ++operand) {
        for (unsigned lane = 0; lane < probe.lanes; ++lane) {
            const std::size_t style = random.below(5);
            for (unsigned i = 0; i < probe.limbs; ++i) {
                const Word limb =
                    hard_limb(random, probe.bounds[operand][i], probe.starts[i + 1] - probe.starts[i], style);
                raw[operand][i][lane] = limb;
                values[operand][lane] += mpz_class(limb) << probe.starts[i];
            }
        }
    }
    FieldResults results[8];
    // Outside a FloatScope, so each direction of rounding really reaches the arithmetic.
    constexpr int kDirections[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    std::fesetround(kDirections[random.below(std::size(kDirections))]);
    probe.run(raw[0], raw[1], results);
    std::fesetround(FE_TONEAREST);
    for (unsigned lane = 0; lane < probe.lanes; ++lane) {
        const mpz_class &a = values[0][lane], &b = values[1][lane];
        const FieldResults& r = results[lane];
        REQUIRE(to_mpz(r.a) == mod(a, p));
        REQUIRE(to_mpz(r.reloaded) == mod(a, p));
        REQUIRE(to_mpz(r.sum) == mod(a + b, p));
        REQUIRE(to_mpz(r.difference) == mod(a - b, p));
        REQUIRE(to_mpz(r.negation) == mod(-a, p));
        REQUIRE(to_mpz(r.product) == mod(a * b, p));
        REQUIRE(to_mpz(r.square) == mod(a * a, p));
        REQUIRE(to_mpz(r.fourth_power) == mod(a * a * a * a, p));
        REQUIRE(to_mpz(r.small_multiple) == mod(a * kLargestSmall, p));
    }
}

}  // namespace

TEST_CASE("every representation agrees with GMP at the edges of its limb bounds, however doubles round") {
    for_each_backend([] {
        for (const FieldProbe& probe : active_kernels<FieldProbes>().probes) {
            INFO(probe.name);
            Random random(1);
            const unsigned rounds =
                probe.limbs == 4 ? 20000 : (probe.lanes == 4 ? 12000 : 3000) / probe.lanes;
            for (unsigned round = 0; round < rounds; ++round) check_probe(probe, random);
        }
    });
}

}  // namespace edhs::test
