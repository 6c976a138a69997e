#include "edhs/payload.hpp"
#include "edhs/sign.hpp"
#include "support/catch.hpp"

namespace edhs {
namespace {

Bytes packed(const SecretKey& key, std::string_view message, unsigned bits) {
    return pack(key.scheme(), sign(key, bytes_of(message)), bytes_of(message), bits);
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

TEST_CASE("the depth that succeeded last is tried first") {
    // Under the identity as a key, this is a signature of any message, and so valid at every depth.
    Bytes payload(70);
    payload[0] = 1;
    const SecretKey office = SecretKey::generate();
    const PublicKey keys[] = {office.public_key(), {Scheme::ed25519, ByteView(payload).first(32)}};
    Unpacker unpacker(keys, {.max_bits = 32, .policy = Policy::zip215});
    CHECK(unpack(keys, payload, {.policy = Policy::zip215}).bits == 0);
    REQUIRE(unpacker.unpack(packed(office, "seat 8", 24)).bits == 24);
    CHECK(unpacker.unpack(payload).bits == 24);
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
