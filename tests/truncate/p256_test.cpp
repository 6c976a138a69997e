#include "backend/p256_kernels.hpp"
#include "backend/search_kernels.hpp"
#include "edhs/batch.hpp"
#include "support/backends.hpp"
#include "support/p256_cases.hpp"
#include "tables/generator/edwards.hpp"
#include "truncate/grid.hpp"

namespace edhs::test::ecdsa {
namespace {

/// A valid signature of the empty message with a chosen s and nonce; the key is made to fit.
struct Chosen {
    Chosen(const mpz_class& s, const mpz_class& nonce)
        : r(combination(nonce).x),
          key(key_of(combination(divide(s * nonce - digest(), to_mpz(r))))),
          signature(big_endian_pair(r, from_mpz<4>(s))) {}

    static mpz_class digest() { return to_mpz(p256::load_big_endian(Sha256::of({}).data())); }

    [[nodiscard]] bool is_recovered(unsigned bits, UntruncateOptions options = {}) const {
        options.bits = bits;
        Bytes wire = truncate(Scheme::p256, signature, 0);
        for (unsigned bit = 512 - bits; bit < 512; ++bit) wire[bit / 8] |= std::uint8_t(1U << bit % 8);
        const Recovery recovery = untruncate(key, wire, {}, options);
        return recovery.verdict == Verdict::valid && std::ranges::equal(recovery.signature, signature);
    }

    U256 r;
    PublicKey key;
    Bytes signature;
};

}  // namespace

TEST_CASE("a walk's keys agree with GMP in both fields, for extreme limbs") {
    // The formula does not ask that its points be on a curve, so any values can be put through the
    // arithmetic.
    Random random(5);
    const Word words[8] = {};
    const std::unique_ptr<WalkBuffer> buffer = make_walk_buffer(Filter(words));
    for_each_backend([&] {
        for (int round = 0; round < 200; ++round) {
            const bool is_p256 = round % 4 != 0;
            const RowWalk walk =
                is_p256 ? active_kernels<P256Kernels>().walk : active_kernels<SearchKernels>().ed25519_walk;
            const mpz_class p = is_p256 ? to_mpz(p256::kPrime) : model::ed25519().p;
            const unsigned held_bits = active_backend() == Backend::ifma   ? 260
                                       : active_backend() == Backend::avx2 ? 261
                                                                           : 256;
            const mpz_class scale = model::power_of_two(is_p256 ? held_bits : 0);
            const mpz_class unscale = divide(1, scale, p);
            const auto extreme = [&] {
                const mpz_class held =
                    random.below(4) == 0 ? mpz_class(p - 1 - random.below(3)) : to_mpz(random.extreme<4>());
                return mod(held * unscale, p);
            };
            const mpz_class x = extreme(), y = extreme();
            const AffinePoint centre{from_mpz<4>(x), from_mpz<4>(y)};
            std::vector<AffinePoint> offsets;
            std::vector<Word> expected(32);
            while (offsets.size() < 16) {
                // In turn the denominator, its inverse, and the result are extreme.
                const mpz_class value = extreme();
                const mpz_class run = round % 3 == 1 ? divide(1, value, p) : value;
                const mpz_class other_x = round % 3 == 2 ? mod(-value - x, p) : mod(x - run, p);
                const mpz_class other_y = round % 3 == 2 ? y : extreme();
                if (other_x == x) continue;
                for (const int sign : {1, -1}) {
                    const mpz_class slope = (y - sign * other_y) * divide(1, x - other_x, p);
                    const mpz_class sum = slope * slope - (is_p256 ? 0 : 486662) - x - other_x;
                    expected[offsets.size() + (sign == 1 ? 0 : 16)] =
                        from_mpz<1>(mod(sum * scale, p) >> (is_p256 ? 32 : 0)).w[0];
                }
                offsets.push_back({from_mpz<4>(other_x), from_mpz<4>(other_y)});
            }
            REQUIRE(walk({&centre, 1, offsets.data(), 16}, *buffer));
            REQUIRE(std::vector(buffer->keys, buffer->keys + 32) == expected);
            offsets[random.below(16)].x = centre.x;
            REQUIRE_FALSE(walk({&centre, 1, offsets.data(), 16}, *buffer));
        }
    });
}

TEST_CASE("P-256's walk takes x = 0 as a centre, an offset and a result") {
    // That is a special case for x-only steps.
    const AffinePoint zero = point_from(0);
    REQUIRE(zero.x.is_zero());
    for_each_backend([&] {
        const auto& kernels = active_kernels<P256Kernels>();
        AffinePoint offsets[8], centres[2] = {combination(2, 1, zero), zero};
        for (int i = 0; i < 8; ++i) offsets[i] = combination(2 + i);
        const Word words[8] = {};
        const std::unique_ptr<WalkBuffer> buffer = make_walk_buffer(Filter(words));
        REQUIRE(kernels.walk({centres, 2, offsets, 8}, *buffer));
        CHECK(buffer->keys[8] == 0);
        const Word zero_plus_4g = buffer->keys[0];
        CHECK(buffer->keys[16 + 2] == zero_plus_4g);
        centres[0] = combination(4);
        offsets[2] = zero;
        REQUIRE(kernels.walk({centres, 1, offsets, 8}, *buffer));
        CHECK(buffer->keys[2] == zero_plus_4g);
    });
}

TEST_CASE("P-256 is recovered wherever s lies among the steps, for either sign of R") {
    // With 10 bits dropped there are 16 baby steps and one row of giant ones: 256 is its centre, and the odd
    // multiples of 16 are its points, so those walks meet infinity. A known part of 0 is at infinity too.
    for_each_backend([] {
        for (long t = 0; t < 512; t += t % 16 == 1 && active_backend() != Backend::adx ? 14 : 1) {
            for (const int nonce : {77, -77}) {
                INFO("t = " << t << ", nonce " << nonce);
                const mpz_class known = t % 3 == 1 ? mpz_class(0) : mpz_class(model::power_of_two(246) - 1);
                REQUIRE(Chosen(t * model::power_of_two(246) + known, nonce).is_recovered(10));
            }
        }
    });
}

TEST_CASE("P-256 is recovered at every depth, and no wrong message is accepted") {
    Random random(7);
    const auto draw = [&] { return to_mpz(random.uniform<4>() >> 1); };
    for_each_backend([&] {
        for (unsigned bits = 0; bits <= 32; bits += bits < 26 ? 1 : 6) {
            INFO(bits << " bits");
            for (const mpz_class& s : {draw(), mpz_class(1), mpz_class(model::power_of_two(255) - 1)}) {
                const Chosen c(s, draw());
                REQUIRE(verify(c.key, c.signature, {}) == Verdict::valid);
                REQUIRE(c.is_recovered(bits));
                const Bytes wire = truncate(Scheme::p256, c.signature, 0);
                REQUIRE(untruncate(c.key, wire, bytes_of("x"), {.bits = bits}).verdict == Verdict::mismatch);
            }
        }
    });
    const SearchTable small(1 << 20);
    REQUIRE(Chosen(draw(), draw()).is_recovered(40, {.threads = 2}));
    REQUIRE(Chosen(draw(), draw()).is_recovered(38, {.table = &small}));
}

TEST_CASE("P-256 is recovered in a batch as it is alone") {
    Cases source(8);
    std::vector<Chosen> cases;
    std::vector<Bytes> wires;
    std::vector<BatchEntry> entries;
    for (unsigned i = 0; i < 48; ++i) {
        const mpz_class s = source.uniform() / 2;
        const Chosen& c = cases.emplace_back(s, source.uniform());
        Bytes& wire = wires.emplace_back(truncate(Scheme::p256, c.signature, i % 4 == 0 ? 8 : 0));
        // The high s is valid, but no prepared form has it.
        if (i % 8 == 1) from_mpz<4>(order() - s).store(&wire[32]);
        entries.push_back({c.key, wire, bytes_of(i % 3 == 2 ? "x" : "")});
    }
    const std::vector<Recovery> recoveries = untruncate_batch(entries);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Recovery alone = untruncate(entries[i].key, entries[i].signature, entries[i].message);
        CHECK(alone.verdict == (i % 8 == 1   ? Verdict::scalar_out_of_range
                                : i % 3 == 2 ? Verdict::mismatch
                                             : Verdict::valid));
        CHECK(recoveries[i].verdict == alone.verdict);
        CHECK(recoveries[i].signature == alone.signature);
    }
}

TEST_CASE("P-256 takes a high s, prepares it, and refuses what is out of range") {
    const Chosen high(order() - 5, 9);
    const Bytes low = big_endian_pair(high.r, {{5}});
    CHECK(verify(high.key, high.signature, {}) == Verdict::valid);
    CHECK(std::ranges::equal(untruncate(high.key, truncate(Scheme::p256, high.signature, 16), {}).signature,
                             low));

    Bytes unprepared = high.signature;
    std::reverse(unprepared.begin() + 32, unprepared.end());
    CHECK(untruncate(high.key, unprepared, {}).verdict == Verdict::scalar_out_of_range);
    for (const U256& bad : {U256{}, p256::kOrder}) {
        for (const Bytes& signature : {big_endian_pair(bad, {{5}}), big_endian_pair(high.r, bad)}) {
            CHECK(verify(high.key, signature, {}) == Verdict::scalar_out_of_range);
            CHECK_THAT(error_of([&] { return truncate(Scheme::p256, signature, 8); }),
                       contains("out of range"));
        }
    }
    const U256 least = p256::kPrime - p256::kOrder;
    const Bytes ambiguous = big_endian_pair(least - U256{{1}}, {{5}});
    CHECK_THAT(error_of([&] { return truncate(Scheme::p256, ambiguous, 8); }), contains("below p - n"));
    CHECK(untruncate(high.key, ambiguous, {}, {.bits = 8}).verdict == Verdict::scalar_out_of_range);
    CHECK(truncate(Scheme::p256, big_endian_pair(least, {{5}}), 8).size() == 63);
}

TEST_CASE("untruncate and verify agree on P-256 keys, and on sums at infinity") {
    const Chosen c(12345, 6789);
    const auto verdict = [](const PublicKey& key, const Bytes& signature) {
        const Verdict whole = verify(key, signature, {});
        CHECK(untruncate(key, truncate(Scheme::p256, signature, 16), {}).verdict == whole);
        return whole;
    };
    const Bytes point(c.key.bytes().begin(), c.key.bytes().end());
    for (std::uint8_t form = 0; form < 9; ++form) {
        Bytes bytes = point;
        bytes[0] = form;
        CHECK(verdict({Scheme::p256, bytes}, c.signature) ==
              (form == 4 ? Verdict::valid : Verdict::key_not_on_curve));
        const Verdict compressed = form == 2 + point[64] % 2 ? Verdict::valid
                                   : form / 2 == 1           ? Verdict::mismatch
                                                             : Verdict::key_not_on_curve;
        CHECK(verdict({Scheme::p256, ByteView(bytes).first(33)}, c.signature) == compressed);
    }
    const AffinePoint zero = point_from(0);
    CHECK(verdict(key_of(zero), c.signature) == Verdict::mismatch);
    for (const AffinePoint& bad : {AffinePoint{}, AffinePoint{p256::kPrime, zero.y}, AffinePoint{{{1}}, {}},
                                   AffinePoint{{}, zero.y + U256{{2}}}}) {
        CHECK(verdict(key_of(bad), c.signature) == Verdict::key_not_on_curve);
    }

    // digest·G + r·Q is at infinity, which only s = 0 would match.
    const Chosen cancelling(0, 6789);
    CHECK(verdict(cancelling.key, big_endian_pair(cancelling.r, U256{{1}} << 250)) == Verdict::mismatch);
    for (Word r = 0; r < 8; ++r) {  // Half of these are the x of no point.
        CHECK(verdict(c.key, big_endian_pair(c.r + U256{{r + 1}}, {{5}})) == Verdict::mismatch);
    }
}

}  // namespace edhs::test::ecdsa
