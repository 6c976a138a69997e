#include <random>

#include "edhs/payload.hpp"
#include "edhs/sign.hpp"
#include "support/catch.hpp"
#include "support/p256_cases.hpp"

namespace edhs {
namespace {

Bytes packed(const SecretKey& key, std::string_view message, unsigned bits) {
    return pack(key.scheme(), sign(key, bytes_of(message)), bytes_of(message), bits);
}

/// The P-256 key (s·R − z·G) / r, under which `payload` is valid with no bits dropped; if its bytes allow
/// one.
std::optional<PublicKey> p256_key_that_fits(ByteView payload) {
    using namespace test::ecdsa;
    const mpz_class r = test::to_mpz(p256::load_big_endian(payload.data())),
                    s = test::to_mpz(U256::load(&payload[32]));
    const mpz_class z = test::to_mpz(p256::load_big_endian(Sha256::of(payload.subspan(64)).data()));
    const AffinePoint point = point_from(r);
    if (test::to_mpz(point.x) != r || 2 * s >= order()) return std::nullopt;
    return key_of(combination(divide(-z, r), divide(s, r), point));
}

TEST_CASE("a shallow payload under the last key starts no deep search under the first") {
    const SecretKey first = SecretKey::generate(), last = SecretKey::generate();
    const PublicKey keys[] = {first.public_key(), last.public_key()};
    bool searched = false;
    Unpacker unpacker(keys, {.progress = [&](double) { searched = true; }});
    for (const unsigned bits : {16U, 0U, 24U, 16U}) {
        const Scan scan = unpacker.unpack(packed(last, "seat 8", bits));
        CHECK((scan.verdict == Verdict::valid && scan.key == 1 && scan.bits == bits));
    }
    CHECK_FALSE(searched);
}

TEST_CASE("a payload's answer depends on neither earlier scans, nor its neighbours, nor threads") {
    const SecretKey office = SecretKey::generate(), branch = SecretKey::generate();
    const SecretKey card = SecretKey::generate(Scheme::p256);
    // Under the identity as a key this is a signature of any message, and so valid at every depth.
    Bytes fits_all(70);
    fits_all[0] = 1;
    std::vector<PublicKey> keys = {card.public_key(),
                                   {Scheme::ed25519, ByteView(fits_all).first(32)},
                                   office.public_key(),
                                   branch.public_key(),
                                   office.public_key()};
    std::vector<Bytes> payloads = {fits_all, packed(card, "c", 8),
                                   packed(SecretKey::generate(), "forged", 16)};
    for (const unsigned bits : {0U, 16U, 24U}) {
        payloads.push_back(packed(office, "seat 8", bits));
        payloads.push_back(packed(branch, "seat 9", bits));
    }
    // An Ed25519 ticket that also reads as a P-256 ticket, with another message.
    for (int seat = 0; keys.size() == 5; ++seat) {
        const Bytes payload = packed(office, "seat " + std::to_string(seat), 24);
        if (const std::optional<PublicKey> fitted = p256_key_that_fits(payload)) {
            REQUIRE(unpack({&*fitted, 1}, payload).bits == 0);
            keys.push_back(*fitted);
            payloads.push_back(payload);
        }
    }

    const UntruncateOptions options{.max_bits = 24, .policy = Policy::zip215};
    const auto fields = [](const Scan& scan) {
        return std::tuple(scan.verdict, scan.bits, scan.message, scan.key);
    };
    std::vector<Scan> expected;
    expected.reserve(payloads.size());
    for (const Bytes& payload : payloads) expected.push_back(unpack(keys, payload, options));
    CHECK((expected.front().key == 1 && expected.front().bits == 0));
    CHECK((expected.back().key == 2 && expected.back().bits == 24));
    CHECK(std::ranges::count(expected, Verdict::valid, &Scan::verdict) + 1 == std::ssize(expected));

    std::mt19937 random(1);
    for (const unsigned threads : {1U, 3U}) {
        UntruncateOptions threaded = options;
        threaded.threads = threads;
        Unpacker unpacker(keys, threaded);
        for (int round = 0; round < 60; ++round) {
            std::vector<std::size_t> chosen(round % 2 == 0 ? 1 : 1 + random() % 20);
            std::vector<ByteView> views;
            views.reserve(chosen.size());
            for (std::size_t& i : chosen) views.emplace_back(payloads[i = random() % payloads.size()]);
            const std::vector<std::optional<Scan>> scans = unpacker.unpack_shallow(views);
            for (std::size_t i = 0; i < chosen.size(); ++i)
                REQUIRE((fields(*scans[i]) == fields(expected[chosen[i]])));
        }
    }
}

TEST_CASE("a forged payload gives no message") {
    const PublicKey key = SecretKey::generate().public_key();
    const Scan scan = unpack({&key, 1}, packed(SecretKey::generate(), "seat 8", 16), {.max_bits = 32});
    CHECK((scan.verdict == Verdict::mismatch && scan.message.empty()));
}

TEST_CASE("the first step leaves open what only a deep search can tell") {
    const SecretKey office = SecretKey::generate(), card = SecretKey::generate(Scheme::p256);
    const PublicKey keys[] = {card.public_key(), office.public_key()};
    const Bytes payloads[] = {packed(office, "a", 40), packed(card, "b", 8), packed(office, "", 32),
                              Bytes(56)};
    const std::vector<ByteView> views(std::begin(payloads), std::end(payloads));
    Unpacker unpacker(keys, {.max_bits = 40});
    const std::vector<std::optional<Scan>> scans = unpacker.unpack_shallow(views);
    CHECK((!scans[0] && scans[1]->key == 0 && scans[2]->key == 1 && !scans[3]));
    CHECK(unpacker.unpack_deep(payloads[0]).message == Bytes{'a'});
    CHECK(unpacker.unpack_deep(payloads[3]).verdict == Verdict::mismatch);
    CHECK(Unpacker(keys, {.max_bits = 32}).unpack_shallow(views)[0]->verdict == Verdict::mismatch);
    CHECK_THAT(test::error_of([&] { return unpacker.unpack(Bytes(55)); }), test::contains("55 bytes"));
}

}  // namespace
}  // namespace edhs
