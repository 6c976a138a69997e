#include "backend/ed25519_kernels.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "scalar/ed448_scalar.hpp"
#include "scalar/halve.hpp"
#include "scalar/hard_cases.hpp"
#include "scalar/invert.hpp"
#include "support/backends.hpp"

namespace edhs::test {
namespace {

mpz_class ell() { return power_of_two(252) + mpz_class("27742317777372353535851937790883648493"); }

TEST_CASE("reduction modulo the order agrees with GMP") {
    const mpz_class order = ell();
    REQUIRE(to_mpz(ed25519::kOrder) == order);
    const auto check = [&](const UInt<8>& x) {
        if (to_mpz(ed25519::scalar_reduce(x)) != to_mpz(x) % order) FAIL(to_mpz(x));
        const UInt<7> low = x.words<7>();
        if (to_mpz(ed25519::scalar_reduce(low)) != to_mpz(low) % order) FAIL(to_mpz(low));
    };
    for (std::size_t k = 0; k <= 512; ++k) {
        const mpz_class power = power_of_two(k);
        for (int offset = -2; offset <= 2; ++offset) {
            check(from_mpz<8>(power + offset));
            check(from_mpz<8>(power - power % order + offset));
        }
    }
    Random random(1);
    for (int i = 0; i < 20000; ++i) {
        const mpz_class x = to_mpz(random.extreme<8>());
        check(from_mpz<8>(x));
        check(from_mpz<8>(x - x % order + (i % 3 - 1)));
    }
}

TEST_CASE("scalar arithmetic agrees with GMP") {
    const mpz_class order = ell();
    Random random(2);
    for (const U256& a : hard_cases<4>(order, 1000)) {
        const U256 wide = random.extreme<4>();
        const U256 b = from_mpz<4>(to_mpz(wide) % order);
        CAPTURE(to_mpz(a), to_mpz(wide));
        REQUIRE(to_mpz(ed25519::scalar_multiply(a, wide)) == to_mpz(a) * to_mpz(wide) % order);
        REQUIRE(to_mpz(ed25519::scalar_multiply(wide, wide)) == to_mpz(wide) * to_mpz(wide) % order);
        REQUIRE(to_mpz(ed25519::scalar_add(a, b)) == (to_mpz(a) + to_mpz(b)) % order);
        REQUIRE(to_mpz(ed25519::scalar_negate(a)) == mod(-to_mpz(a), order));
        REQUIRE(ed25519::scalar_add(a, ed25519::scalar_negate(a)).is_zero());
    }
}

TEST_CASE("halving modulo the order gives 127 bits at most") {
    const mpz_class order = ell();
    for (const U256& h : hard_cases<4>(order, 10000)) {
        CAPTURE(to_mpz(h));
        REQUIRE(is_halving(ed25519::halve_vartime(h), h, order, 127));
    }
}

TEST_CASE("halving modulo the curve's order gives an odd tau below the group's") {
    const mpz_class order = ell();
    for (const mpz_class& modulus : {order, mpz_class(8 * order)}) {
        for (const U256& h : hard_cases<4>(modulus, 10000)) {
            if (h >= ed25519::kOrder) continue;
            const HalfPair<4> pair = ed25519::halve_odd_vartime(h);
            CAPTURE(to_mpz(h));
            REQUIRE((is_halving(pair, h, 8 * order, 253) && pair.tau.w[0] % 2 == 1 &&
                     pair.tau < ed25519::kOrder));
        }
    }
}

TEST_CASE("halving in lanes is right for any scalar and any proposal, and short for nearly all") {
    const mpz_class order = ell();
    Random random(4);
    std::vector<U256> scalars = hard_cases<4>(order, 0);
    const std::size_t hard = scalars.size();
    while (scalars.size() < hard + 2001) scalars.push_back(ed25519::scalar_reduce(random.uniform<8>()));
    for (const bool odd : {false, true}) {
        const mpz_class modulus = odd ? mpz_class(8 * order) : order;
        const auto check = [&](const U256& h, const Proposal& proposal) {
            const HalfPair<4> pair = ed25519::halve_by_proposal(h, proposal, odd);
            if (!is_halving(pair, h, modulus, 253) || pair.tau >= ed25519::kOrder ||
                (odd && pair.tau.w[0] % 2 == 0))
                FAIL(to_mpz(h));
            return pair;
        };
        for (const U256& h : scalars) {
            // The best for the other modulus is short, and so the likeliest to pass wrongly.
            const UInt<3> other =
                (odd ? ed25519::halve_vartime(h) : ed25519::halve_odd_vartime(h)).tau.words<3>();
            for (const UInt<3>& t : {UInt<3>{}, UInt<3>{{1}}, other, random.extreme<3>()}) check(h, {t, t});
        }
        for_each_backend([&] {
            const auto propose = active_kernels<ed25519::Kernels>().propose_halves;
            if (propose == nullptr) return;
            std::vector<Proposal> proposals(scalars.size());
            propose(scalars, from_mpz<4>(modulus), proposals.data());
            std::size_t taken = 0, bits = 0;
            for (std::size_t i = 0; i < scalars.size(); ++i) {
                const HalfPair<4> pair = check(scalars[i], proposals[i]);
                if (i < hard) continue;
                const UInt<3> tau = pair.tau.words<3>();
                taken += tau == proposals[i].shorter || tau == proposals[i].longer ? 1U : 0U;
                bits += std::max(pair.tau, pair.rho).bit_length();
            }
            CHECK(taken > 1990);
            CHECK(bits < 2001 * (odd ? 129 : 127));
        });
    }
}

TEST_CASE("an odd tau costs under two bits on average") {
    Random random(3);
    constexpr unsigned kDraws = 4000;
    unsigned bits = 0;
    for (unsigned i = 0; i < kDraws; ++i) {
        const HalfPair<4> pair = ed25519::halve_odd_vartime(ed25519::scalar_reduce(random.uniform<8>()));
        bits += std::max(pair.rho, pair.tau).bit_length();
    }
    CHECK(bits < 128 * kDraws);
}

TEST_CASE("Ed448's scalars agree with GMP") {
    const mpz_class order =
        power_of_two(446) - mpz_class("13818066809895115352007386748515426880336692474882178609894547503885");
    REQUIRE(to_mpz(ed448::kOrder) == order);
    CHECK(to_mpz(ed448::scalar_reduce(from_mpz<15>(-1))) == (power_of_two(960) - 1) % order);
    Random random(4);
    for (const UInt<7>& h : hard_cases<7>(order, 2000)) {
        const UInt<7> factor = random.extreme<7>();
        const mpz_class wide = to_mpz(random.extreme<15>());
        const UInt<15> congruent = from_mpz<15>(wide - wide % order + to_mpz(h));
        CAPTURE(to_mpz(h), to_mpz(factor), wide);
        REQUIRE(is_halving(ed448::halve_vartime(h), h, order, 224));
        REQUIRE(to_mpz(ed448::scalar_multiply(h, factor)) == to_mpz(h) * to_mpz(factor) % order);
        REQUIRE(to_mpz(ed448::scalar_reduce(from_mpz<15>(wide))) == wide % order);
        REQUIRE(to_mpz(ed448::scalar_reduce(congruent)) == to_mpz(congruent) % order);
    }
}

TEST_CASE("inversion agrees with GMP") {
    const mpz_class p25519 = power_of_two(255) - 19;
    const mpz_class p256("0xffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
    const mpz_class n256("0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
    const mpz_class composite = power_of_two(256) - 1;
    for (const mpz_class& modulus : {p25519, ell(), p256, n256, composite, mpz_class(101)}) {
        for (const U256& x : hard_cases<4>(modulus, 2000)) {
            mpz_class inverse;
            if (mpz_invert(inverse.get_mpz_t(), to_mpz(x).get_mpz_t(), modulus.get_mpz_t()) == 0) inverse = 0;
            CAPTURE(modulus, to_mpz(x));
            REQUIRE(to_mpz(invert_vartime(x, from_mpz<4>(modulus))) == inverse);
            if (modulus == p25519) REQUIRE(to_mpz(invert_p25519_vartime(x)) == inverse);
        }
    }
}

}  // namespace
}  // namespace edhs::test
