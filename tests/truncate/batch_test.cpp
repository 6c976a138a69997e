#include "support/backends.hpp"
#include "support/prepared.hpp"
#include "support/vectors.hpp"

namespace edhs::test {
namespace {

/// Holds the batch against `untruncate`, and returns how many are valid.
std::size_t check_recoveries(const std::vector<BatchEntry>& entries, const UntruncateOptions& options = {}) {
    const std::vector<Recovery> found = untruncate_batch(entries, options);
    REQUIRE(found.size() == entries.size());
    std::size_t valid = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        INFO("entry " << i << " of " << entries.size() << ", policy " << name(options.policy));
        UntruncateOptions own = options;
        own.domain = entries[i].domain;
        const Recovery expected = untruncate(entries[i].key, entries[i].signature, entries[i].message, own);
        REQUIRE(found[i].verdict == expected.verdict);
        REQUIRE(found[i].signature == expected.signature);
        valid += expected.verdict == Verdict::valid ? 1 : 0;
    }
    return valid;
}

/// Under the identity as key, which the policy rfc8032 allows, R = S·B is valid for any S.
Signed under_identity(const U256& s) {
    Signed input{{1}, {1}, {}};
    s.store(&input.signature[32]);
    if (!s.is_zero())
        REQUIRE(crypto_scalarmult_ed25519_base_noclamp(input.signature.data(), &input.signature[32]) == 0);
    return input;
}

}  // namespace

TEST_CASE("a batch recovers what untruncate does, with and without a comb, under every policy") {
    EdgeCases cases(31);
    const EdgeCases::Point issuers[] = {cases.point(), cases.point(5)};
    std::vector<Signed> inputs;
    while (inputs.size() < 80) {
        inputs.push_back(inputs.size() % 4 == 3 ? cases.awkward()
                                                : cases.honest(issuers[inputs.size() % 4 / 2]));
        if (inputs.size() % 9 == 0) cases.damage(inputs.back());
    }
    for_each_backend([&] {
        for (const Policy policy : {Policy::zip215, Policy::libsodium})
            CHECK(check_recoveries(shortened(inputs, 32), {.policy = policy}) > 30);
        for (const std::size_t size : {0U, 1U, 5U})
            check_recoveries(shortened(std::span(inputs).first(size), 32));
    });
    for (const Policy policy : kAllPolicies)
        CHECK(check_recoveries(shortened(inputs, 16), {.policy = policy}) > 30);
    for (unsigned bits = 0; bits <= 33; ++bits) {
        INFO(bits << " bits");
        CHECK(check_recoveries(shortened(std::span(inputs).first(20), 0), {.bits = bits}) > 10);
    }
}

TEST_CASE("a batch may mix depths, domains and folded signatures") {
    EdgeCases cases(32);
    const EdgeCases::Point issuer = cases.point();
    std::vector<Signed> inputs(36);
    for (Signed& input : inputs) input = cases.honest(issuer);
    for (const bool fold : {false, true}) {
        std::vector<Bytes> wires(inputs.size());
        std::vector<BatchEntry> entries = shortened(inputs, 0);
        for (unsigned i = 0; i < inputs.size(); ++i)
            entries[i].signature = wires[i] = truncate(Scheme::ed25519, inputs[i].signature, i % 6 * 8, fold);
        entries[4].domain = {Variant::ph};
        CHECK(check_recoveries(entries, {.fold = fold}) == inputs.size() - 1);
        CHECK_THAT(error_of([&] { return untruncate_batch(entries, {.max_bits = 32}); }),
                   contains("40 bits"));
    }
    CHECK_THAT(error_of([] { return BatchVerifier({Policy::zip215}).untruncate({}); }), contains("policy"));
}

TEST_CASE("a batch finds every place of the row, the table's ends and the point at infinity") {
    // S is 2^251 + j·2^232 + a·2^224 + 99. With j = 0 or −1 the walk meets infinity.
    const auto at = [](Word j, Word a) {
        return under_identity({{99, 0, 0, (Word{1} << 59) + (j << 40) + (a << 32)}});
    };
    for (const Word j : {0 - (Word{1} << 19), 0 - Word{1}, Word{0}, (Word{1} << 19) - 1}) {
        std::vector<Signed> inputs;
        for (Word a = 0; a < 256; ++a) inputs.push_back(at(j, a));
        CHECK(check_recoveries(shortened(inputs, 32), {.policy = Policy::rfc8032}) == 256);
    }
    const U256 order{{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, Word{1} << 60}};
    std::vector<Signed> ends{under_identity({}), under_identity(order - U256{{1}}), at(0, 0),
                             under_identity({{1}})};
    ends.back().add_to_s(order);
    for (const unsigned bits : {8U, 24U, 32U})
        CHECK(check_recoveries(shortened(ends, bits), {.policy = Policy::rfc8032}) == 3);
}

TEST_CASE("real transactions are recovered in a stream", "[may-skip]") {
    std::vector<Signed> inputs;
    for (const Vector& vector : load_vectors("cardano.jsonl")) {
        Signed& input = inputs.emplace_back(Signed{{}, {}, vector.hex("message_hex")});
        REQUIRE((decode_hex(vector.text("public_key"), input.key) &&
                 decode_hex(vector.text("signature"), input.signature)));
    }
    for_each_backend([&] {
        const std::vector<Recovery> found = BatchVerifier().untruncate(shortened(inputs, 32));
        for (std::size_t i = 0; i < inputs.size(); ++i)
            REQUIRE((found[i].verdict == Verdict::valid && found[i].signature == inputs[i].signature));
    });
}

}  // namespace edhs::test
