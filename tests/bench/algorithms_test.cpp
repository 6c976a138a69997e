#include "bench/halving.hpp"
#include "bench/inversion.hpp"
#include "scalar/hard_cases.hpp"
#include "support/catch.hpp"

namespace edhs::test {
namespace {

template <std::size_t N>
void check_halving(HalfPair<N> (*halve)(const UInt<N>&), unsigned bits) {
    static const mpz_class order = to_mpz(bench::kGroupOrder<N>);
    static const std::vector<UInt<N>> cases = hard_cases<N>(order, 2000);
    for (const UInt<N>& h : cases) {
        if (!is_halving(halve(h), h, order, bits)) FAIL(to_mpz(h));
    }
    SUCCEED();
}

TEST_CASE("hEEA_approx_q halves") {
    check_halving<4>(bench::halve_heea, 127);
    check_halving<7>(bench::halve_heea, 225);
}

TEST_CASE("Lagrange's reduction halves") {
    check_halving<4>(bench::halve_lagrange, 127);
    check_halving<7>(bench::halve_lagrange, 224);
}

TEST_CASE("Euclid's algorithm by division halves") {
    check_halving<4>(bench::halve_division, 127);
    check_halving<7>(bench::halve_division, 223);
}

TEST_CASE("the half GCD halves") {
    check_halving<4>(bench::halve_hgcd, 127);
    check_halving<7>(bench::halve_hgcd, 223);
    check_halving<4>(bench::halve_hgcd_1, 127);
    check_halving<4>(bench::halve_hgcd_2, 128);
}

TEST_CASE("every inversion agrees with GMP") {
    const mpz_class p = power_of_two(255) - 19;
    for (const U256& x : hard_cases<4>(p, 3000)) {
        mpz_class inverse;
        if (mpz_invert(inverse.get_mpz_t(), to_mpz(x).get_mpz_t(), p.get_mpz_t()) == 0) inverse = 0;
        CAPTURE(to_mpz(x));
        REQUIRE(to_mpz(bench::invert_eea(x)) == inverse);
        REQUIRE(to_mpz(bench::invert_bingcd(x)) == inverse);
        REQUIRE(to_mpz(bench::invert_safegcd(x)) == inverse);
        REQUIRE(to_mpz(bench::invert_fermat(x)) == inverse);
    }
}

}  // namespace
}  // namespace edhs::test
