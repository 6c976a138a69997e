#include <atomic>
#include <set>
#include <thread>

#include "bench/halving.hpp"
#include "scalar/halve.hpp"
#include "support/backends.hpp"
#include "support/edge_cases.hpp"
#include "support/vectors.hpp"
#include "tables/generator/edwards.hpp"
#include "verify/batch_claims.hpp"
#include "verify/single.hpp"

namespace edhs::test {
namespace {

/// The table of docs/policies.md, followed step by step on GMP.
class ModelVerifier {
public:
    explicit ModelVerifier(const Signed& input)
        : key_(input.key.data()), r_(input.signature.data()), s_(to_mpz(U256::load(&input.signature[32]))) {
        if (!key_.point || !r_.point) return;
        Sha512 hash;
        hash.update(std::span(input.signature).first(32)).update(input.key).update(input.message);
        const mpz_class h = to_mpz(UInt<8>::load(hash.finish().data())) % curve_.order;
        difference_ = curve_.add(curve_.multiply(s_, curve_.base),
                                 curve_.negate(curve_.add(*r_.point, curve_.multiply(h, *key_.point))));
    }

    [[nodiscard]] Verdict verdict(Policy policy) const {
        const bool cofactorless = policy == Policy::libsodium || policy == Policy::openssl;
        if (s_ >= curve_.order) return Verdict::scalar_out_of_range;
        if (!key_.canonical && policy != Policy::zip215 && policy != Policy::openssl)
            return Verdict::key_not_canonical;
        if (key_.small && (policy == Policy::standard || policy == Policy::libsodium))
            return Verdict::key_small_order;
        if (!r_.canonical && policy != Policy::zip215) return Verdict::r_not_canonical;
        if (r_.small && policy == Policy::libsodium) return Verdict::r_small_order;
        if (!key_.point) return Verdict::key_not_on_curve;
        if (!r_.point) return Verdict::r_not_on_curve;
        return curve_.multiply(cofactorless ? 1 : 8, difference_) == model::Point{} ? Verdict::valid
                                                                                    : Verdict::mismatch;
    }

private:
    struct Decoded {
        std::optional<model::Point> point;
        bool canonical, small;

        explicit Decoded(const std::uint8_t* bytes) {
            const mpz_class y = to_mpz(U256::load(bytes) << 1 >> 1);
            const bool odd = bytes[31] >= 0x80;
            point = model::ed25519().lift(y, odd);
            canonical = y < model::ed25519().p && !(point && point->x == 0 && odd);
            small = point && model::ed25519().multiply(8, *point) == model::Point{};
        }
    };

    const model::Curve& curve_ = model::ed25519();
    Decoded key_, r_;
    mpz_class s_;
    model::Point difference_;
};

/// The verdict that every method gives, on the active back end.
Verdict common_verdict(const PreparedKey& key, ByteView signature, ByteView message, Policy policy,
                       Domain domain = {}) {
    const Verdict verdict = key.verify(signature, message, {domain, policy});
    for (const Method method : {Method::automatic, Method::dsm, Method::qsm}) {
        REQUIRE(verify(key.key(), signature, message, {domain, policy, method}) == verdict);
    }
    Verifier verifier(key.key(), signature, {domain, policy});
    verifier.update(message.first(message.size() / 3));
    verifier.update(message.subspan(message.size() / 3));
    REQUIRE(verifier.finish() == verdict);
    return verdict;
}

}  // namespace

TEST_CASE("every method gives the model's verdict under every policy") {
    EdgeCases cases(1);
    std::set<Verdict> seen;
    for (int round = 0; round < 250; ++round) {
        const Signed input = cases.awkward();
        INFO(input.text());
        const ModelVerifier model(input);
        const PreparedKey key({Scheme::ed25519, input.key});
        for (const Policy policy : kAllPolicies) {
            INFO(name(policy));
            const Verdict expected = model.verdict(policy);
            seen.insert(expected);
            for_each_backend(
                [&] { REQUIRE(common_verdict(key, input.signature, input.message, policy) == expected); });
        }
    }
    CHECK(seen.size() == 9);
}

TEST_CASE("the policies named after libraries agree with them") {
    EdgeCases cases(2);
    for_each_backend([&] {
        for (int round = 0; round < 1000; ++round) {
            const Signed input = cases.awkward();
            INFO(input.text());
            REQUIRE((input.verdict({.policy = Policy::libsodium}) == Verdict::valid) ==
                    input.libsodium_accepts());
            REQUIRE((input.verdict({.policy = Policy::openssl}) == Verdict::valid) ==
                    input.openssl_accepts());
        }
    });
}

TEST_CASE("no single bit of a signature, key or message can change") {
    EdgeCases cases(3);
    const EdgeCases::Point key = cases.point();
    const Signed good = EdgeCases::sign(key, cases.point(), {1, 2, 3, 4});
    REQUIRE(good.verdict() == Verdict::valid);
    for (std::size_t bit = 0; bit < 800; ++bit) {
        Signed bad = good;
        const std::size_t at = bit / 8;
        (at < 64   ? bad.signature[at]
         : at < 96 ? bad.key[at - 64]
                   : bad.message[at - 96]) ^= static_cast<std::uint8_t>(1 << bit % 8);
        for (const Method method : {Method::dsm, Method::qsm}) {
            REQUIRE(bad.verdict({{}, Policy::zip215, method}) != Verdict::valid);
        }
    }
}

TEST_CASE("s must be below the order, at the very edge too") {
    // With the identity as key, s·B = R whatever the message.
    EdgeCases::Point identity{{}, {1}}, minus_base{};
    (ed25519::kOrder - U256{{1}}).store(minus_base.log.data());
    REQUIRE(crypto_scalarmult_ed25519_base_noclamp(minus_base.encoding.data(), minus_base.log.data()) == 0);
    CHECK(EdgeCases::sign(identity, minus_base, {}).verdict({.policy = Policy::zip215}) == Verdict::valid);
    Signed zero = EdgeCases::sign(identity, identity, {});
    CHECK(zero.verdict({.policy = Policy::zip215}) == Verdict::valid);
    zero.add_to_s(ed25519::kOrder);
    CHECK(zero.verdict({.policy = Policy::zip215}) == Verdict::scalar_out_of_range);
}

TEST_CASE("QSM is exact on the unbalanced pairs of chosen challenges") {
    const mpz_class order = to_mpz(ed25519::kOrder);
    std::vector<mpz_class> challenges{
        0, 1, 2, 3, order - 1, order - 2, order / 2, order / 2 + 1, order / 3, order / 8};
    for (const unsigned bit : {64U, 126U, 127U, 128U, 129U, 192U, 251U, 252U}) {
        const mpz_class power = model::power_of_two(bit);
        challenges.insert(challenges.end(),
                          {power, power - 1, order - power, order / power, 8 * order / power});
    }
    // Near 8ℓ·k/even the short pair has an even τ, and near ℓ/φ all quotients are 1.
    challenges.insert(challenges.end(), {8 * order / 10, 8 * order / 10 + 1, 8 * order * 3 / 1024,
                                         (sqrt(5 * order * order) - order) / 2});

    EdgeCases cases(4);
    std::vector<ed25519::Claim> claims;
    std::vector<Verdict> cofactored, exact;
    for (const mpz_class& h : challenges) {
        for (std::size_t error = 0; error <= 8; ++error) {  // In the torsion part; 8 is one in s.
            const std::size_t key_torsion = 1 + cases.random().below(7);
            const EdgeCases::Point key = cases.point(key_torsion);
            const EdgeCases::Point r = cases.point(mod(error - h * key_torsion, 8).get_ui());
            const mpz_class s =
                to_mpz(U256::load(r.log.data())) + h * to_mpz(U256::load(key.log.data())) + error / 8;
            claims.push_back({U256::load(key.encoding.data()), U256::load(r.encoding.data()),
                              from_mpz<4>(s % order), from_mpz<4>(h)});
            cofactored.push_back(error < 8 ? Verdict::valid : Verdict::mismatch);
            exact.push_back(error == 0 ? Verdict::valid : Verdict::mismatch);
        }
    }
    const ed25519::Plan plans[] = {{},
                                   {nullptr, 7},
                                   {ed25519::halve_vartime},
                                   {bench::halve_heea<4>, 7, false},
                                   {bench::halve_lagrange<4>, 7},
                                   {bench::halve_hgcd_2, 7}};
    for_each_backend([&] {
        for (std::size_t i = 0; i < claims.size(); ++i) {
            INFO("h = " << challenges[i / 9] << ", error " << i % 9);
            for (const ed25519::Plan& plan : plans)
                REQUIRE(verify_claim(claims[i], Policy::standard, plan) == cofactored[i]);
            REQUIRE(verify_claim(claims[i], Policy::openssl, {ed25519::halving_for(Policy::openssl)}) ==
                    exact[i]);
        }
        std::vector<Verdict> verdicts(claims.size());
        auto state = BatchVerifier::State::once({Policy::openssl});
        verify_claims(claims, state, verdicts);
        CHECK(verdicts == exact);
    });
}

TEST_CASE("RFC 8032's known answers hold in their own domains alone") {
    const auto verdict = [](const char* key, const char* signature, const char* message, Variant variant,
                            const char* context) {
        return common_verdict(PreparedKey({Scheme::ed25519, *from_hex(key)}), *from_hex(signature),
                              *from_hex(message), Policy::standard, {variant, bytes_of(context)});
    };
    const auto pure = [&](Variant variant) {
        return verdict("d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
                       "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
                       "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
                       "", variant, "");
    };
    const auto ctx = [&](const char* context) {
        return verdict("dfc9425e4f968f7f0c29f0259cf5f9aed6851c2bb4ad8bfb860cfee0ab248292",
                       "55a4cc2f70a54e04288c5f4cd1e45a7bb520b36292911876cada7323198dd87a"
                       "8b36950b95130022907a7fb7c4e9b2d5f6cca685a587b4b21f4b888e4e7edb0d",
                       "f726936d19c800494e3fdaff20b276a8", Variant::ctx, context);
    };
    const auto ph = [&](Variant variant) {
        return verdict("ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
                       "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
                       "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406",
                       "616263", variant, "");
    };
    CHECK(pure(Variant::pure) == Verdict::valid);
    CHECK(pure(Variant::ctx) == Verdict::mismatch);
    CHECK(ctx("foo") == Verdict::valid);
    CHECK(ctx("bar") == Verdict::mismatch);
    CHECK(ph(Variant::ph) == Verdict::valid);
    CHECK(ph(Variant::pure) == Verdict::mismatch);
}

TEST_CASE("the public vectors get their verdicts", "[may-skip]") {
    for (const char* file : {"rfc8032.jsonl", "sign-input.jsonl", "policies.jsonl", "cancelling.jsonl"}) {
        for (const Vector& vector : load_vectors(file)) {
            if (vector.scheme() != Scheme::ed25519) continue;
            INFO(vector.text("id"));
            const PreparedKey key(vector.key());
            const Bytes signature = vector.hex("signature"), message = vector.hex("message_hex"),
                        context = vector.hex("context_hex");
            for (const Policy policy : kAllPolicies) {
                const bool valid = vector.text("valid_under").empty() || vector.valid_under(policy);
                for_each_backend([&] {
                    REQUIRE((common_verdict(key, signature, message, policy, {vector.variant(), context}) ==
                             Verdict::valid) == valid);
                });
            }
        }
    }
}

TEST_CASE("misuse is an error and never a verdict") {
    const Signed input = EdgeCases(5).honest();
    const PublicKey key(Scheme::ed25519, input.key);
    CHECK_THAT(error_of([&] { return verify(key, Bytes(63), input.message); }), contains("64 bytes, not 63"));
    CHECK_THAT(error_of([&] { return PublicKey(Scheme::ed25519, Bytes(33)); }), contains("32 bytes, not 33"));
    CHECK_THAT(error_of([&] {
                   return input.verdict({{Variant::pure, bytes_of("x")}});
               }),
               contains("no context"));
    CHECK_THAT(error_of([&] {
                   return input.verdict({{Variant::ctx, Bytes(256)}});
               }),
               contains("at most 255"));
    CHECK_THAT(error_of([&] { return input.verdict({.policy = Policy{9}}); }), contains("unknown policy"));
    CHECK_THAT(error_of([&] { return PreparedKey({Scheme::ed448, Bytes(57)}); }), contains("only Ed25519"));
    Verifier verifier(key, input.signature);
    verifier.update(input.message);
    CHECK(verifier.finish() == Verdict::valid);
    CHECK_THAT(error_of([&] { return verifier.finish(); }), contains("finished already"));
}

TEST_CASE("many threads can verify at once, and share a prepared key", "[threads]") {
    EdgeCases cases(6);
    const EdgeCases::Point issuer = cases.point();
    const Signed input = cases.honest(issuer);
    const PreparedKey key({Scheme::ed25519, issuer.encoding});
    const std::vector<BatchEntry> entries(5, input.entry());
    std::atomic<int> right = 0;
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) {
        thread = std::thread([&] {
            for (int round = 0; round < 25; ++round) {
                right += input.verdict() == Verdict::valid &&
                         key.verify(input.signature, input.message) == Verdict::valid &&
                         key.verify(input.signature, input.key) == Verdict::mismatch &&
                         verify_batch(entries)[4] == Verdict::valid;
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(right == 100);
}

}  // namespace edhs::test
