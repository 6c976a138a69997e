#include "field_kernels.hpp"
#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "tables/generator/ed448.hpp"

namespace edhs::test {
namespace {

using Words = Field448::Words;

class FieldChecker {
public:
    const Field448& field = active_kernels<Field448>();

    /// Draw 0 has every limb at its bound. The others mix the limbs that carries turn on with uniform ones.
    Words draw(unsigned magnitude, int number) {
        Words words{};
        const std::size_t usual = random_.below(7);
        for (unsigned i = 0; i < field.limbs * field.lanes; ++i) {
            const unsigned limb = i / field.lanes, width = field.start(limb + 1) - field.start(limb);
            const Word bound = field.bound(limb, magnitude), mask = (Word{1} << width) - 1;
            const Word kinds[] = {0, 1, mask - 1, mask, mask + 1, bound, random_.word() % (bound + 1)};
            words[i] = number == 0 ? bound : kinds[random_.below(4) == 0 ? random_.below(7) : usual];
        }
        return words;
    }

    [[nodiscard]] mpz_class value(const Words& words, unsigned lane) const {
        mpz_class sum;
        for (unsigned i = 0; i < field.limbs; ++i)
            sum += mpz_class(words[i * field.lanes + lane]) << field.start(i);
        return sum;
    }

    /// `result` must be within `magnitude`, and congruent to `expected(lane)` in each lane.
    template <class Expected>
    void check(const Words& result, unsigned magnitude, Expected expected) const {
        bool right = true;
        for (unsigned i = 0; i < field.limbs * field.lanes; ++i)
            right = right && result[i] <= field.bound(i / field.lanes, magnitude);
        for (unsigned lane = 0; lane < field.lanes; ++lane) {
            right = right && (value(result, lane) - expected(lane)) % model::ed448().p == 0;
        }
        REQUIRE(right);
    }

private:
    Random random_{448};
};

TEST_CASE("Ed448's products are right at every pair of magnitudes that is allowed") {
    for_each_backend([] {
        FieldChecker c;
        REQUIRE(c.field.can_multiply(3, 2));
        for (const unsigned m : {1U, 2U, 3U, 6U, 19U, 32U}) {
            for (const unsigned n : {1U, 2U, 3U, 6U, 19U, 32U}) {
                for (int i = 0; i < 150 && c.field.can_multiply(m, n); ++i) {
                    CAPTURE(m, n, i);
                    const Words a = c.draw(m, i), b = c.draw(n, i);
                    c.check(c.field.multiply(a, b), 1,
                            [&](unsigned l) -> mpz_class { return c.value(a, l) * c.value(b, l); });
                    if (m != n) continue;
                    c.check(c.field.square(a), 1,
                            [&](unsigned l) -> mpz_class { return c.value(a, l) * c.value(a, l); });
                }
            }
        }
    });
}

TEST_CASE("Ed448's carries, differences and canonical forms are right") {
    for_each_backend([] {
        FieldChecker c;
        for (int i = 0; i < 1000; ++i) {
            CAPTURE(i);
            const Words large = c.draw(c.field.largest_magnitude, i), a = c.draw(1, i + 1), b = c.draw(3, i);
            c.check(c.field.carry(large), 1, [&](unsigned l) { return c.value(large, l); });
            c.check(c.field.subtract(a, b), 5,
                    [&](unsigned l) -> mpz_class { return c.value(a, l) - c.value(b, l); });

            // a − a is a multiple of p, and the draws come near 2^448.
            for (const Words& x : {a, c.field.carry(c.field.subtract(a, a))}) {
                for (unsigned l = 0; l < c.field.lanes; ++l) {
                    REQUIRE(c.value(c.field.canonical(x), l) == c.value(x, l) % model::ed448().p);
                }
            }
        }
    });
}

}  // namespace
}  // namespace edhs::test
