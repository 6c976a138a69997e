#include "edhs/batch.hpp"
#include "support/backends.hpp"
#include "support/p256_cases.hpp"
#include "support/vectors.hpp"
#include "verify/p256_keys.hpp"

namespace edhs::test::ecdsa {
namespace {

/// Puts honest signatures among the cases. Each must then get OpenSSL's verdict alone and in lanes, with its
/// key's tables and without, on every back end. Returns how many of the cases are valid.
std::size_t check_among_honest(const std::vector<Case>& special) {
    Cases source(1);
    std::vector<Case> cases;
    for (const Case& one : special) {
        if (source.random().below(3) == 0) cases.push_back(source.honest(source.uniform()));
        cases.push_back(one);
    }
    std::vector<Verdict> expected;
    std::vector<std::shared_ptr<const p256::KeyTables>> tables;
    for (const Case& one : cases) {
        expected.push_back(one.openssl_verdict());
        // One back end's tables serve the others.
        use_backend(supported_backends()[tables.size() % supported_backends().size()]);
        tables.push_back(p256::prepare(one.key));
        if (expected.back() != Verdict::scalar_out_of_range) {
            REQUIRE((tables.back() == nullptr) == (expected.back() == Verdict::key_not_on_curve));
        }
    }
    use_backend(supported_backends().back());
    for_each_backend([&] {
        const std::vector<Verdict> plain = verdicts_of(cases), prepared = verdicts_of(cases, tables);
        const bool has_lanes = active_backend() == Backend::avx2 || active_backend() == Backend::ifma;
        for (std::size_t i = 0; i < cases.size(); ++i) {
            INFO(cases[i].text());
            REQUIRE(plain[i] == expected[i]);
            REQUIRE(prepared[i] == expected[i]);
            if (!has_lanes) continue;
            REQUIRE(verdicts_of({&cases[i], 1})[0] == expected[i]);
            REQUIRE(verdicts_of({&cases[i], 1}, {&tables[i], 1})[0] == expected[i]);
        }
    });
    return static_cast<std::size_t>(std::ranges::count(expected, Verdict::valid)) -
           (cases.size() - special.size());
}

/// How many of the equations the lanes hand back, when they have the keys d·G.
std::size_t handed_back(Schedule schedule, const std::vector<mpz_class>& keys, const mpz_class& u1,
                        const mpz_class& u2) {
    const auto& kernels = active_kernels<P256Kernels>();
    std::vector<p256::Comb> combs(keys.size());
    std::vector<p256::Equation> equations(keys.size(), {from_mpz<4>(u1), from_mpz<4>(u2), {{1}}});
    for (std::size_t i = 0; i < keys.size(); ++i) {
        REQUIRE(kernels.to_affine(combination(keys[i]), equations[i].key));
        if (schedule != Schedule::combs) continue;
        kernels.make_comb(equations[i].key, combs[i]);
        equations[i].comb = &combs[i];
    }
    std::vector<Verdict> verdicts(keys.size());
    return kernels.check(p256::generator_comb(), equations.data(), equations.size(), verdicts.data());
}

}  // namespace

TEST_CASE("P-256 is exact when any addition meets equal or opposite points") {
    Cases source(2);
    for (const Schedule schedule : {Schedule::combs, Schedule::windows, Schedule::naf}) {
        const mpz_class u1 = source.uniform(), u2 = source.uniform();
        std::vector<mpz_class> keys;
        std::vector<Case> cases;
        for (const auto& sides : additions(schedule, u1, u2)) {
            for (const int sign : {1, -1}) {
                keys.push_back(colliding_key(sides, sign));
                cases.push_back(Case::under(keys.back(), u1, u2));
            }
            // A lane of zeros would satisfy X = r·Z² for any r.
            const mpz_class& key = keys[keys.size() - 1 - source.random().below(2)];
            cases.push_back(Case::of(combination(key), u1, u2, source.uniform()));
        }
        REQUIRE(keys.size() >= 64);
        // Opposite points in the last addition leave the sum at infinity.
        CHECK(check_among_honest(cases) == keys.size() - 1);

        // The model is right about the lanes: they hand back these keys, and no others.
        if (schedule == Schedule::naf) continue;
        const std::size_t special = keys.size();
        while (keys.size() < special + 8 || keys.size() % 8 != 0) keys.push_back(source.uniform());
        for_each_backend([&] {
            if (active_backend() != Backend::avx2 && active_backend() != Backend::ifma) return;
            CHECK(handed_back(schedule, keys, u1, u2) == special);
        });
    }
}

TEST_CASE("P-256 takes x = r + n, but only below p") {
    Cases source(3);
    std::vector<Case> cases;
    const auto add = [&](const AffinePoint& sum, const mpz_class& r) {
        const mpz_class u1 = source.uniform();
        cases.push_back(Case::summing_to(sum, u1, source.uniform(), r));
    };
    for (const mpz_class& from : {mpz_class(order() + 1), mpz_class(prime() - 20)}) {
        const AffinePoint sum = point_from(from);
        add(sum, to_mpz(sum.x) - order());
    }
    for (const int from : {0, 1}) {
        const AffinePoint sum = point_from(from);
        add(sum, to_mpz(sum.x) + prime() - order());
        add(sum, to_mpz(sum.x) + (mpz_class(1) << 256) - order());
    }
    CHECK(check_among_honest(cases) == 2);
}

TEST_CASE("P-256 is exact for the least and greatest scalars, and for digests past n") {
    const mpz_class n = order(), top = mpz_class(1) << 255;
    const std::vector<mpz_class> scalars = {1, 2, 30, n - 1, n - 2, n - 30, top, top - 1, (n + 1) / 2};
    std::vector<Case> cases;
    for (const mpz_class& u2 : scalars) {
        for (const mpz_class& d : {mpz_class(1), mpz_class(n - 1), mpz_class(77)}) {
            for (const mpz_class& u1 : {mpz_class(0), mpz_class(1), u2, mpz_class(n - u2)}) {
                cases.push_back(Case::under(d, u1, u2));
            }
        }
        cases.push_back(Case::under(5, 0, u2));
        p256::store_big_endian(p256::kOrder, cases.back().digest.data());
        CHECK(cases.back().openssl_verdict() == Verdict::valid);
    }
    CHECK(check_among_honest(cases) > cases.size() / 2);
}

TEST_CASE("P-256 refuses the keys that libcrypto does, and the hybrid form") {
    const AffinePoint small = point_from(0);
    const mpz_class r = mod(to_mpz(combination(3, 4, small).x), order());
    std::vector<Case> cases;
    const auto add = [&](const PublicKey& key) { cases.emplace_back(Case::of(small, 3, 4, r)).key = key; };
    for (const bool compressed : {false, true}) {
        const PublicKey key = key_of(small, compressed);
        for (Bytes bytes(key.bytes().begin(), key.bytes().end());
             const int form : {0, 1, 2, 3, 4, 5, 6, 7, 0x84}) {
            bytes[0] = static_cast<std::uint8_t>(form);
            add({Scheme::p256, bytes});
        }
        add(key_of({small.x + p256::kPrime, small.y}, compressed));
        for (Word x = 1; x < 8; ++x) add(key_of({{{x}}, small.y}, compressed));
    }
    add(key_of({}));
    // This point's y is 1, which can also be written as p + 1.
    const U256 x =
        from_mpz<4>(mpz_class("09e78d4ef60d05f750f6636209092bc43cbdd6b47e11a9de20a9feb2a50bb96c", 16));
    add(key_of({x, {{1}}}));
    REQUIRE(cases.back().openssl_verdict() == Verdict::mismatch);
    add(key_of({x, p256::kPrime + U256{{1}}}));
    CHECK(check_among_honest(cases) == 2);
}

TEST_CASE("P-256 agrees with OpenSSL on awkward signatures, in batches of every size") {
    Cases source(4);
    std::vector<Case> cases;
    std::vector<Verdict> expected;
    std::vector<std::shared_ptr<const p256::KeyTables>> tables;
    while (cases.size() < 210) {
        expected.push_back(cases.emplace_back(source.awkward()).openssl_verdict());
        tables.push_back(source.random().below(2) == 0 ? p256::prepare(cases.back().key) : nullptr);
    }
    CHECK(std::ranges::count(expected, Verdict::valid) > 70);
    for_each_backend([&] {
        for (std::size_t size = 0, at = 0; size <= 20; at += size++) {
            const auto verdicts =
                verdicts_of(std::span(cases).subspan(at, size), std::span(tables).subspan(at, size));
            REQUIRE(std::ranges::equal(verdicts, std::span(expected).subspan(at, size)));
        }
    });
}

TEST_CASE("P-256's messages of every length are hashed together as libcrypto hashes each") {
    Random random(5);
    std::vector<Bytes> messages;
    while (messages.size() < 600) messages.push_back(random.bytes(messages.size() * 7 % 600));
    const std::vector<ByteView> views(messages.begin(), messages.end());
    for_each_backend([&] {
        std::vector<p256::Item> items(views.size());
        p256::hash_all(views, items);
        for (std::size_t i = 0; i < views.size(); ++i) {
            Sha256::Digest expected;
            EVP_Digest(views[i].data(), views[i].size(), expected.data(), nullptr, EVP_sha256(), nullptr);
            REQUIRE(items[i].digest == expected);
        }
    });
}

TEST_CASE("P-256's public edge cases", "[may-skip]") {
    std::vector<Case> cases;
    std::vector<Bytes> messages;
    std::size_t valid = 0;
    for (const Vector& vector : load_vectors("p256-edges.jsonl")) {
        const Bytes& message = messages.emplace_back(vector.hex("message_hex"));
        const Case& one =
            cases.emplace_back(Case{vector.key(), vector.hex("signature"), Sha256::of(message)});
        valid += vector.text("valid") == "true";
        INFO(vector.text("id"));
        CHECK((verify(one.key, one.signature, message) == Verdict::valid) ==
              (vector.text("valid") == "true"));
    }
    CHECK(check_among_honest(cases) == valid);

    // So many times over, their keys are worth preparing.
    for (const std::size_t times : {std::size_t{1}, 2 * p256::kSignaturesToPrepare}) {
        std::vector<BatchEntry> entries;
        for (std::size_t i = 0; i < times * cases.size(); ++i) {
            const std::size_t at = i % cases.size();
            entries.push_back({cases[at].key, cases[at].signature, messages[at]});
        }
        const std::vector<Verdict> verdicts = verify_batch(entries), expected = verdicts_of(cases);
        for (std::size_t i = 0; i < entries.size(); ++i) REQUIRE(verdicts[i] == expected[i % cases.size()]);
    }
}

}  // namespace edhs::test::ecdsa
