#include "backend/p256_kernels.hpp"
#include "p256_formula_kernels.hpp"
#include "support/backends.hpp"
#include "support/p256_cases.hpp"
#include "verify/p256_keys.hpp"

namespace edhs::test::ecdsa {

TEST_CASE("P-256's formulas agree with GMP for extreme limbs") {
    // They do not ask that their points be on the curve, so any values can be put through the arithmetic.
    Random random(1);
    const mpz_class p = prime(), unscale = divide(1, mpz_class(1) << 256, p), half = (p + 1) / 2;
    const auto value = [&](const p256::Element& x) { return mod(to_mpz(x.residue) * unscale, p); };
    const auto extreme = [&] {
        // The vector fields hold 16 or 32 times the residue.
        const mpz_class held =
            random.below(4) == 0 ? mpz_class(random.below(5)) - 2 : to_mpz(random.extreme<4>());
        return p256::Element{from_mpz<4>(divide(held, 1 << random.below(6), p))};
    };
    for_each_backend([&] {
        const auto& formulas = active_kernels<P256Formulas>();
        for (unsigned round = 0; round < 8000 / formulas.lanes; ++round) {
            std::vector<p256::Jacobian> before;
            std::vector<p256::Affine> addends;
            while (before.size() < formulas.lanes) {
                // With Z = 1 the first products leave the extreme values as they are.
                before.push_back({extreme(), extreme(), random.below(2) == 0 ? extreme() : p256::kOne});
                addends.push_back({random.below(8) == 0 ? before.back().x : extreme(), extreme()});
            }
            std::vector<p256::Jacobian> after = before;
            const bool doubling = round % 2 == 0;
            formulas.step(after.data(), doubling ? nullptr : addends.data());
            for (std::size_t lane = 0; lane < formulas.lanes; ++lane) {
                const mpz_class x = value(before[lane].x), y = value(before[lane].y),
                                z = value(before[lane].z);
                const mpz_class other_y = lane % 2 == 0 ? value(addends[lane].y) : -value(addends[lane].y);
                const mpz_class run = doubling ? y : value(addends[lane].x) * z * z - x;
                const mpz_class rise =
                    doubling ? mpz_class(3 * (x * x - z * z * z * z) * half) : other_y * z * z * z - y;
                const mpz_class new_x = rise * rise - (doubling ? 2 * x : mpz_class(2 * x + run)) * run * run;
                const mpz_class new_y = rise * (x * run * run - new_x) - y * run * run * run;
                REQUIRE(value(after[lane].x) == mod(new_x, p));
                REQUIRE(value(after[lane].y) == mod(new_y, p));
                REQUIRE(value(after[lane].z) == mod(z * run, p));
                REQUIRE(std::max({after[lane].x.residue, after[lane].y.residue, after[lane].z.residue}) <
                        p256::kPrime);
            }
        }
    });
}

TEST_CASE("P-256's sums and multiples agree with libcrypto, for equal and opposite points and infinity") {
    Cases source(2);
    const mpz_class n = order();
    const std::vector<mpz_class> scalars = {
        0, 1, 2, 15, 16, 17, n - 1, n - 2, n - 30, n / 2, source.uniform()};
    for_each_backend([&] {
        const auto& kernels = active_kernels<P256Kernels>();
        const auto multiple = [&](const mpz_class& k) {
            return kernels.comb_multiple(p256::generator_comb(), from_mpz<4>(mod(k, n)));
        };
        const auto require_progression = [&](const p256::Jacobian& first, const mpz_class& k, int step,
                                             std::size_t count) {
            std::vector<AffinePoint> points(count);
            kernels.progression(first, multiple(step), count, points.data());
            for (std::size_t i = 0; i < count; ++i) {
                REQUIRE(key_of(points[i]) == key_of(combination(k + mpz_class(i) * step)));
            }
        };
        const auto require_multiple = [&](const p256::Jacobian& point, const mpz_class& k) {
            require_progression(point, k, 1, 1);
        };
        p256::Affine seven;
        REQUIRE(kernels.to_affine(combination(7), seven));
        for (const mpz_class& a : scalars) {
            for (const Word k : {Word{0}, Word{1}, Word{6}, ~Word{0}}) {
                require_multiple(kernels.small_multiple(k, multiple(a)), a * k);
            }
            for (const mpz_class& b : scalars) require_multiple(kernels.add(multiple(a), multiple(b)), a + b);
            p256::Jacobian pair[2];
            kernels.two_multiples(seven, {from_mpz<4>(a), from_mpz<4>(n - 1 - a)}, pair);
            require_multiple(pair[0], 7 * a);
            require_multiple(pair[1], -7 - 7 * a);
        }
        for (const int step : {0, 1, -1, 2, 3, -4}) require_progression(multiple(-4), -4, step, 8);
        require_progression(multiple(3), 3, 5, kMaxProgression);
    });
}

TEST_CASE("P-256's scalars are divided as GMP divides them") {
    Random random(3);
    std::vector<U256> scalars = {{{1}}, p256::kOrder - U256{{1}}};
    while (scalars.size() < 2000) {
        if (const U256 s = random.extreme<4>(); p256::is_in_range(s)) scalars.push_back(s);
    }
    std::vector<p256::Reciprocal> reciprocals(scalars.size());
    p256::invert_all(scalars, reciprocals);
    for (std::size_t i = 0; i < scalars.size(); ++i) {
        const U256 x = i < 2 ? U256{} - U256{{1}} : random.extreme<4>();
        REQUIRE(to_mpz(x * reciprocals[i]) == divide(to_mpz(x), to_mpz(scalars[i])));
    }
}

}  // namespace edhs::test::ecdsa
