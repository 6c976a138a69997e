// A program may have changed how doubles round, or have asked for their exceptions to trap.
#ifdef __x86_64__
#include <xmmintrin.h>

#include "edhs/batch.hpp"
#include "edhs/sign.hpp"
#include "edhs/truncate.hpp"
#include "support/backends.hpp"
#include "support/edge_cases.hpp"

namespace edhs::test {
namespace {

// Fields of the register MXCSR.
constexpr unsigned kAllFlags = 0x3f, kAllMasked = 0x1f80, kFlushToZero = 0x8040;
constexpr unsigned kDownward = 0x2000, kUpward = 0x4000, kTowardZero = 0x6000;

/// In each state, `work` must give what it gives in the usual one, and leave the state as it was.
void check_in_every_state(const auto& work) {
    for_each_backend([&] {
        const auto expected = work();
        for (const unsigned state : {kAllMasked, kAllMasked | kAllFlags, kAllMasked | kDownward,
                                     kAllMasked | kUpward, kAllMasked | kTowardZero | kFlushToZero, 0U}) {
            _mm_setcsr(state);
            const auto results = work();
            const unsigned after = _mm_getcsr();
            _mm_setcsr(kAllMasked);
            CAPTURE(state);
            REQUIRE(results == expected);
            REQUIRE(after == state);
        }
    });
}

TEST_CASE("verdicts do not depend on the caller's floating-point state, and leave it as it was") {
    EdgeCases cases(30);
    const EdgeCases::Point issuer = cases.point();
    std::vector<Signed> inputs;
    while (inputs.size() < 300)
        inputs.push_back(inputs.size() % 3 == 2 ? cases.honest(issuer) : cases.honest());
    for (const std::size_t i : {1U, 7U, 200U}) inputs[i].message.push_back(0);
    std::vector<BatchEntry> entries;
    entries.reserve(inputs.size());
    for (const Signed& input : inputs) entries.push_back(input.entry());

    const Bytes message{1, 2, 3};
    const SecretKey p256 = SecretKey::generate(Scheme::p256), ed448 = SecretKey::generate(Scheme::ed448);
    const Bytes p256_signature = sign(p256, message), ed448_signature = sign(ed448, message);
    entries.insert(entries.end(), 9, {p256.public_key(), p256_signature, message});
    entries.push_back({ed448.public_key(), ed448_signature, message});

    check_in_every_state([&] {
        std::vector<std::vector<Verdict>> all{verify_batch(entries),
                                              verify_batch(std::span(entries).first(12))};
        BatchVerifier stream({Policy::libsodium});
        all.push_back(stream.verify(std::span(entries).last(90)));
        for (const BatchEntry& entry : std::span(entries).first(2)) {
            all.push_back({verify(entry.key, entry.signature, entry.message),
                           PreparedKey(entry.key).verify(entry.signature, entry.message)});
        }
        return all;
    });
}

TEST_CASE("nor does recovering a truncated signature") {
    const Bytes message{1, 2, 3};
    for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {
        const SecretKey key = SecretKey::generate(scheme);
        for (const unsigned bits : {16U, scheme == Scheme::ed25519 ? 48U : 24U}) {
            const Bytes truncated = truncate(scheme, sign(key, message), bits);
            check_in_every_state([&] { return untruncate(key.public_key(), truncated, message).signature; });
        }
    }
}

}  // namespace
}  // namespace edhs::test
#endif
