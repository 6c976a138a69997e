// Points and sums on every back end, against the GMP model.
#include "backend/ed25519_kernels.hpp"
#include "bench/bos_coster.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_ops.hpp"
#include "curve/lane_digits.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "scalar/invert.hpp"
#include "scalar/recode.hpp"
#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "tables/generator/edwards.hpp"

namespace edhs::test {
namespace {

using namespace ed25519;
using ed25519::TableTerm;
using ed25519::Term;

const model::Curve& curve() { return model::ed25519(); }

Affine affine_of(const model::Point& p) {
    const mpz_class elements[] = {p.y - p.x, p.y + p.x, 2 * curve().d * p.x * p.y};
    Affine affine{};
    for (unsigned i = 0; i < 3; ++i) affine.set_element(i, from_mpz<4>(curve().reduce(elements[i])));
    return affine;
}

bool equals(const Extended& p, const model::Point& q) {
    const auto over_z = [&](unsigned i) {
        return curve().divide(to_mpz(p.element(i)), to_mpz(p.element(3)));
    };
    return !p.element(3).is_zero() && over_z(0) == q.x && over_z(1) == q.y &&
           over_z(2) == curve().reduce(q.x * q.y);
}

/// Points are known multiples of one generator of the whole curve, so that the model multiplies once for a
/// sum.
struct Points {
    mpz_class order = 8 * curve().order;
    model::Point generator = curve().add(curve().base, *curve().lift(to_mpz(kOrderEightY), false));
    mpz_class base_log = 3 * curve().order + 1;  // 1 modulo ℓ and 0 modulo 8.
    std::vector<mpz_class> logs;
    std::vector<Affine> points;

    Points() {
        Random random(2);
        for (unsigned i = 0; i < 24; ++i) {
            logs.push_back(i < 8 ? mpz_class(i * curve().order) : to_mpz(random.uniform<4>()));
            points.push_back(affine_of(times(logs.back())));
        }
    }

    [[nodiscard]] model::Point times(const mpz_class& log) const {
        return curve().multiply(mod(log, order), generator);
    }

    /// A term with a scalar of up to `bits` bits, whose logarithm is added to `log`.
    Term term(Random& random, unsigned bits, mpz_class& log) const {
        const std::size_t i = random.below(points.size());
        const U256 scalar =
            (random.below(2) == 0 ? random.extreme<4>() : random.uniform<4>()) >> (256 - bits);
        const bool negative = random.below(2) == 0;
        log += (negative ? -1 : 1) * logs[i] * to_mpz(scalar);
        return {&points[i], scalar, negative};
    }

    U256 base_scalar(Random& random, mpz_class& log) const {
        const U256 scalar = random.below(8) == 0 ? kOrder - U256{{1}} : random.extreme<4>() >> 4;
        log += base_log * to_mpz(scalar);
        return scalar;
    }
};

const Points& known() {
    static const Points points;
    return points;
}

}  // namespace

TEST_CASE("the curve's constants are what their names say") {
    CHECK(to_mpz(kD) == curve().d);
    CHECK(to_mpz(kTwoD) == curve().reduce(2 * curve().d));
    CHECK(curve().reduce(to_mpz(kInverseOfD) * curve().d) == 1);
    CHECK(curve().reduce(to_mpz(kSqrtMinusOne) * to_mpz(kSqrtMinusOne) + 1) == 0);
    CHECK(curve().multiply(4, *curve().lift(to_mpz(kOrderEightY), false)).y == curve().p - 1);
    CHECK(known().times(known().base_log) == curve().base);
}

TEST_CASE("both recodings sum to the scalar") {
    Random random(3);
    for (unsigned round = 0; round < 500; ++round) {
        const U256 scalar = random.extreme<4>() >> (1 + round % 256);
        const unsigned w = 2 + round % 10;
        mpz_class naf, booth;
        for_each_naf_digit(scalar, w, [&](unsigned position, int digit) {
            REQUIRE((digit % 2 != 0 && digit_size(digit) < 1U << (w - 1) && position <= scalar.bit_length()));
            naf += mpz_class(digit) << position;
        });
        const LaneScalars<Word> whole([&](unsigned) -> auto& { return scalar; });
        LaneScalars<Word> rest = whole;
        for (unsigned at = 0; at <= scalar.bit_length(); at += w) {
            const auto [size, sign] = lane_digit(booth_bits(scalar, at), w);
            REQUIRE(size <= 1U << (w - 1));
            REQUIRE((whole.at(at, w).size == size && whole.at(at, w).sign == sign));
            REQUIRE((rest.at(0, w).size == size && rest.at(0, w).sign == sign));
            rest.drop(w);
            booth += (sign != 0 ? -1 : 1) * mpz_class(size) << at;
        }
        REQUIRE(naf == to_mpz(scalar));
        REQUIRE(booth == to_mpz(scalar));
    }
}

TEST_CASE("decoding agrees with the model, however many points come at once") {
    Random random(4);
    std::vector<U256> encodings;
    for (Word y = 0; y < 20; ++y) {
        for (const U256& sign : {U256{}, U256{{1}} << 255}) {
            encodings.insert(encodings.end(), {U256{{y}} + sign, kP25519 + U256{{y}} - U256{{1}} + sign,
                                               random.extreme<4>(), random.uniform<4>()});
        }
    }
    encodings.insert(encodings.end(), {kOrderEightY, kP25519 - kOrderEightY});
    std::vector<std::optional<Affine>> expected;
    for (const U256& encoding : encodings) {
        const auto point = curve().lift(to_mpz(encoding << 1 >> 1), encoding.w[3] >> 63 != 0);
        expected.push_back(point ? std::optional(affine_of(*point)) : std::nullopt);
    }
    for_each_backend([&] {
        for (std::size_t count = 1; count <= 35; ++count) {
            for (std::size_t first = 0; first < encodings.size(); first += count) {
                const std::size_t size = std::min(count, encodings.size() - first);
                std::vector<Affine> points(size);
                const auto on_curve = std::make_unique<bool[]>(size);
                active_kernels<Kernels>().decode({&encodings[first], size}, points.data(), on_curve.get());
                for (std::size_t i = 0; i < size; ++i) {
                    const std::optional<Affine>& point = expected[first + i];
                    REQUIRE(on_curve[i] == point.has_value());
                    if (point) REQUIRE(std::memcmp(&points[i], &*point, sizeof(Affine)) == 0);
                }
            }
        }
    });
}

TEST_CASE("Straus, Pippenger and Bos-Coster agree with the model on points of every order") {
    Random random(5);
    for (const unsigned count : {0U, 1U, 1U, 2U, 2U, 2U, 3U, 5U, 17U, 64U, 700U}) {
        for (const unsigned bits : {1U, 32U, 128U, 255U}) {
            mpz_class log;
            std::vector<Term> terms;
            for (unsigned i = 0; i < count; ++i)
                terms.push_back(known().term(random, i % 3 == 2 ? bits / 2 : bits, log));
            const model::Point without_base = known().times(log);
            const U256 s = known().base_scalar(random, log);
            const model::Point expected = known().times(log);
            for_each_backend([&] {
                const auto& kernels = active_kernels<Kernels>();
                const BaseTerms halves = split_base_terms(s, 4 + count % 8);
                const TableTerm whole = base_term(s);
                CHECK(equals(kernels.straus(terms, std::span(halves.halves)), expected));
                CHECK(equals(kernels.straus(terms, {&whole, 1}), expected));
                CHECK(equals(kernels.pippenger(terms), without_base));
                CHECK(equals(kernels.lane_straus(terms), without_base));
                if (count < 100) CHECK(equals(bench::bos_coster_sum(terms, s), expected));
            });
        }
    }
}

TEST_CASE("sums in lanes agree with the model, with lanes of unlike lengths") {
    Random random(6);
    std::vector<ShortSum> sums;
    std::vector<model::Point> expected;
    for (const unsigned bits :
         {127U, 0U, 128U, 1U, 129U, 124U, 132U, 126U, 255U, 127U, 127U, 127U, 3U, 127U, 252U, 127U, 127U}) {
        mpz_class log;
        sums.push_back({known().base_scalar(random, log),
                        {known().term(random, bits, log), known().term(random, 255 - bits, log)}});
        expected.push_back(known().times(log));
    }
    for_each_backend([&] {
        for (std::size_t count = 0; count <= sums.size(); ++count) {
            std::vector<Extended> results(count);
            active_kernels<Kernels>().short_sums(std::span(sums).last(count), results.data());
            for (std::size_t i = 0; i < count; ++i)
                CHECK(equals(results[i], expected[sums.size() - count + i]));
        }
    });
}

TEST_CASE("sums of short runs agree with the model") {
    Random random(8);
    for (const auto& [pairs, own_bits, common_bits] :
         {std::tuple{1U, 252U, 127U}, {3U, 0U, 0U}, {2U, 5U, 255U}, {5U, 255U, 1U}, {16U, 252U, 128U}}) {
        std::vector<Term> terms;
        std::vector<RunSum> sums;
        std::vector<model::Point> expected;
        terms.reserve(std::size_t{2} * 9 * pairs);
        while (sums.size() < 9) {
            mpz_class log, unused;
            sums.push_back({known().base_scalar(random, log), terms.data() + terms.size()});
            for (unsigned i = 0; i < pairs; ++i) {
                terms.push_back(known().term(random, i % 3 == 2 ? own_bits / 2 : own_bits, log));
                Term& common = terms.emplace_back(known().term(random, common_bits, unused));
                common.scalar = terms[2 * i + 1].scalar;
                const auto point = static_cast<std::size_t>(common.point - known().points.data());
                log += (common.negative ? -1 : 1) * known().logs[point] * to_mpz(common.scalar);
            }
            expected.push_back(known().times(log));
        }
        for_each_backend([&, pairs = pairs] {
            std::vector<Extended> results(sums.size());
            active_kernels<Kernels>().run_sums(sums, pairs, results.data());
            for (std::size_t i = 0; i < sums.size(); ++i) CHECK(equals(results[i], expected[i]));
        });
    }
}

TEST_CASE("sums so long that lanes share a window agree with the model") {
    Random random(9);
    for (const auto& [count, bits] : {std::pair{2100U, 252U}, {5000U, 40U}, {16384U, 251U}}) {
        mpz_class log;
        std::vector<Term> terms;
        for (unsigned i = 0; i < count; ++i)
            terms.push_back(known().term(random, i % 2 == 0 ? bits / 2 : bits, log));
        const model::Point expected = known().times(log);
        for_each_backend([&] { CHECK(equals(active_kernels<Kernels>().pippenger(terms), expected)); });
    }
}

TEST_CASE("sums whose terms all share a digit, or have none, agree with the model") {
    const U256 half_everywhere{
        {0x8080808080808080, 0x8080808080808080, 0x8080808080808080, 0x0080808080808080}};
    for (const U256& scalar : {U256{}, U256{{1}} << 127, (U256{{1}} << 255) - U256{{1}}, half_everywhere}) {
        for (const unsigned count : {1U, 9U, 1500U}) {
            const std::vector<Term> terms(count, {&known().points[9], scalar, true});
            const model::Point expected = known().times(-known().logs[9] * to_mpz(scalar) * count);
            for_each_backend([&] {
                CHECK(equals(active_kernels<Kernels>().pippenger(terms), expected));
                if (count < 100) CHECK(equals(active_kernels<Kernels>().lane_straus(terms), expected));
            });
        }
    }
}

TEST_CASE("combs agree with the model, alone and in lanes") {
    Random random(7);
    const U256 one{{1}}, top = one << 252;
    for (const auto& [i, window] :
         {std::pair{1U, 4U}, {9U, 6U}, {10U, 5U}, {11U, 9U}, {14U, 7U}, {15U, 11U}}) {
        std::vector<Affine> table(Comb::entries(window));
        std::vector<CombSum> sums;
        std::vector<model::Point> expected;
        for (const U256& h :
             {U256{}, one, top - one, top, kOrder - one, top >> 1, random.extreme<4>() >> 4,
              random.extreme<4>() >> 4, random.uniform<4>() >> 4, random.uniform<4>() >> 100, one << 200}) {
            mpz_class log = -known().logs[i] * to_mpz(h);
            sums.push_back({{{{table.data(), window}, h, true}}});
            if (sums.size() % 4 != 1) sums.back().terms[1] = base_comb_term(known().base_scalar(random, log));
            if (sums.size() % 3 == 0) sums.back().less = &known().points[12], log -= known().logs[12];
            expected.push_back(known().times(log));
        }
        const model::Point start = known().times(known().logs[13]);
        for_each_backend([&, i = i, window = window] {
            const Kernels& kernels = active_kernels<Kernels>();
            std::ranges::fill(table, Affine{});
            kernels.fill_comb(known().points[i], window, table.data());
            for (std::size_t k = 0; k < sums.size(); ++k) CHECK(equals(kernels.comb(sums[k]), expected[k]));
            for (const std::size_t count : {std::size_t{5}, sums.size()}) {
                std::vector<Extended> totals(count, add(kIdentity, known().points[13]));
                kernels.add_combs(std::span(sums).first(count), totals.data());
                for (std::size_t k = 0; k < count; ++k)
                    CHECK(equals(totals[k], curve().add(expected[k], start)));
            }
        });
    }
}

TEST_CASE("combs of unlike windows share the lanes") {
    Random random(10);
    std::vector<Affine> narrow(Comb::entries(5)), wide(Comb::entries(7));
    active_kernels<Kernels>().fill_comb(known().points[9], 5, narrow.data());
    active_kernels<Kernels>().fill_comb(known().points[9], 7, wide.data());
    for (const bool only_top_words : {false, true}) {
        std::vector<CombSum> sums;
        std::vector<model::Point> expected;
        while (sums.size() < 16) {
            U256 h = sums.size() % 5 == 1 ? kOrder - U256{{1}} : random.uniform<4>() >> 4;
            if (only_top_words) h = h >> 192 << 192;
            const Comb comb = random.below(2) == 0 ? Comb{narrow.data(), 5} : Comb{wide.data(), 7};
            sums.push_back({{{comb, h}}});
            expected.push_back(known().times(known().logs[9] * to_mpz(h)));
        }
        for_each_backend([&] {
            std::vector<Extended> totals(sums.size(), kIdentity);
            active_kernels<Kernels>().add_combs(sums, totals.data());
            for (std::size_t k = 0; k < sums.size(); ++k) CHECK(equals(totals[k], expected[k]));
        });
    }
}

TEST_CASE("points are encoded together as they are alone") {
    std::vector<Extended> points{kIdentity};
    for (std::size_t i = 0; i < 300; ++i) points.push_back(add(points.back(), known().points[i % 24]));
    for_each_backend([&] {
        for (const std::size_t count : {0U, 1U, 7U, 9U, 256U, 301U}) {
            std::vector<U256> encodings(count);
            active_kernels<Kernels>().encode(std::span(points).first(count), encodings.data());
            for (std::size_t i = 0; i < count; ++i) REQUIRE(encodings[i] == encode(points[i]));
        }
    });
}

TEST_CASE("exactly the eight torsion points have small order, and zeros are no point") {
    const Extended offset = add(kIdentity, known().points.back());
    for (std::size_t i = 0; i < known().points.size(); ++i) {
        const Extended p = add(add(offset, known().points[i]), offset, true);
        const model::Point q = known().times(known().logs[i]);
        CHECK(has_small_order(p) == (i < 8));
        CHECK(is_identity(p) == (i == 0));
        CHECK(to_mpz(encode(p)) == q.y + (mpz_class(q.x % 2) << 255));
    }
    CHECK_FALSE(has_small_order({}));
    CHECK_FALSE(is_identity({}));
}

TEST_CASE("the back end that was asked for is the one that runs") {
    for_each_backend([] { CHECK(active_kernels<Kernels>().backend == active_backend()); });
}

}  // namespace edhs::test
