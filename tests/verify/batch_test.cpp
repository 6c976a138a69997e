#include <set>

#include "backend/ed25519_kernels.hpp"
#include "bench/bos_coster.hpp"
#include "curve/ed25519_ops.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "support/backends.hpp"
#include "support/edge_cases.hpp"
#include "support/prepared.hpp"
#include "support/primed.hpp"
#include "support/vectors.hpp"
#include "verify/batch_claims.hpp"
#include "verify/batch_search.hpp"
#include "verify/policy.hpp"
#include "verify/sums.hpp"
#include "zero_entropy.hpp"

namespace edhs::test {
namespace {

constexpr BatchMethod kBatchMethods[] = {BatchMethod::automatic, BatchMethod::classic, BatchMethod::heea,
                                         BatchMethod::single};

/// Holds the batch methods against `verify`, and returns how many signatures are invalid.
std::size_t check_batch(const std::vector<Signed>& inputs, Policy policy = Policy::standard) {
    std::vector<BatchEntry> entries;
    std::vector<Verdict> expected;
    for (const Signed& input : inputs) {
        entries.push_back(input.entry());
        expected.push_back(input.verdict({.policy = policy}));
    }
    for (const BatchMethod method : kBatchMethods) {
        if (method == BatchMethod::single && inputs.size() > 20) continue;
        INFO(inputs.size() << " signatures, policy " << name(policy) << ", method "
                           << static_cast<int>(method));
        REQUIRE(verify_batch(entries, {policy, method}) == expected);
    }
    if (ed25519::is_cofactored(policy)) REQUIRE(verify_primed(entries, policy, 30) == expected);
    if (inputs.size() <= 20) REQUIRE(verify_all_prepared(inputs, policy) == expected);
    return inputs.size() -
           static_cast<std::size_t>(std::count(expected.begin(), expected.end(), Verdict::valid));
}

std::vector<Signed> honest_batch(EdgeCases& cases, std::size_t size) {
    std::vector<Signed> inputs;
    while (inputs.size() < size) inputs.push_back(cases.honest());
    return inputs;
}

std::vector<ed25519::Claim> claims_of(const std::vector<Signed>& inputs) {
    std::vector<ed25519::Claim> claims;
    claims.reserve(inputs.size());
    for (const Signed& input : inputs)
        claims.push_back(ed25519::make_claim(input.key, input.signature, input.message, {}));
    return claims;
}

/// What the short runs of the last `observed_sums` cost.
double observed_short_runs = 0;

/// The terms of each other sum that a batch asks for.
std::vector<std::vector<ed25519::Term>> observed_sums(const std::vector<Signed>& inputs,
                                                      BatchVerifier::State& state) {
    static std::vector<std::vector<ed25519::Term>> sums;
    sums.clear();
    std::vector<Verdict> verdicts(inputs.size());
    observed_short_runs = 0;
    state.summation.short_runs = [](std::span<const ed25519::RunSum> runs, std::size_t pairs,
                                    ed25519::Extended* out) {
        observed_short_runs += active_kernels<ed25519::Kernels>().costs.run_sums(pairs);
        ed25519::run_sums(runs, pairs, out);
    };
    state.summation.one = [](std::span<const ed25519::Term> terms, const U256& s) {
        sums.emplace_back(terms.begin(), terms.end());
        return ed25519::fastest_sum(terms, s);
    };
    verify_claims(claims_of(inputs), state, verdicts);
    return sums;
}

auto observed_sums(const std::vector<Signed>& inputs, BatchOptions options = {}) {
    auto state = BatchVerifier::State::once(options);
    return observed_sums(inputs, state);
}

std::vector<Signed> spoilt(std::vector<Signed> inputs, std::size_t first, std::size_t every) {
    for (std::size_t i = first; i < inputs.size(); i += every) inputs[i].message.push_back(0);
    return inputs;
}

std::vector<BatchEntry> entries_of(const std::vector<Signed>& inputs) {
    std::vector<BatchEntry> entries;
    entries.reserve(inputs.size());
    for (const Signed& input : inputs) entries.push_back(input.entry());
    return entries;
}

}  // namespace

TEST_CASE("batches agree with verify on both sides of every threshold") {
    using namespace ed25519;
    EdgeCases cases(11);
    const std::vector<Signed> honest = honest_batch(cases, CulpritSearch::kSampleFrom);
    const auto check_size = [&](std::size_t size) {
        std::vector<Signed> inputs(honest.begin(), honest.begin() + static_cast<std::ptrdiff_t>(size));
        CHECK(check_batch(inputs) == 0);
        if (size == 0) return;
        inputs[cases.random().below(size)].message.push_back(0);
        CHECK(check_batch(inputs) == 1);
        if (size < 100) CHECK(check_batch(inputs, Policy::libsodium) == 1);
    };
    for_each_backend([&] {
        for (std::size_t size = 0; size <= 18; ++size) check_size(size);
        for (const std::size_t size : {33U, 71U}) check_size(size);
    });
    for (const std::size_t size : {CulpritSearch::kSampleFrom - 1, CulpritSearch::kSampleFrom})
        check_size(size);

    const std::vector<Signed> bad = spoilt({honest[0]}, 0, 1);
    for (const std::size_t culprit : {kLargestBatch - 1, kLargestBatch}) {
        std::vector<BatchEntry> entries;
        for (std::size_t i = 0; i <= kLargestBatch; ++i)
            entries.push_back(i == culprit ? bad[0].entry() : honest[i % honest.size()].entry());
        std::vector<Verdict> expected(entries.size(), Verdict::valid);
        expected[culprit] = Verdict::mismatch;
        CHECK(verify_batch(entries, {.method = BatchMethod::classic}) == expected);
    }
}

TEST_CASE("a mixed-order signature, a repeat or a culprit may stand anywhere") {
    EdgeCases cases(12);
    const std::vector<Signed> honest = honest_batch(cases, 17);
    for_each_backend([&] {
        for (std::size_t at = 0; at < honest.size(); ++at) {
            std::vector<Signed> inputs = honest;
            const EdgeCases::Point key = cases.point();
            inputs[at] = EdgeCases::sign(key, cases.point(1 + at % 7), {});
            CHECK(check_batch(inputs) == 0);
            CHECK(check_batch(inputs, Policy::openssl) == 1);
            inputs[at] = honest[(at + 5) % honest.size()];
            CHECK(check_batch(inputs) == 0);
            inputs[at].add_to_s({{1}});
            CHECK(check_batch(inputs) == 1);
        }
    });
}

TEST_CASE("errors that cancel in a plain sum are found wherever they stand") {
    EdgeCases cases(13);
    const std::vector<Signed> honest = honest_batch(cases, 9);
    for (std::size_t a = 0; a < honest.size(); ++a) {
        for (std::size_t b = 0; b < honest.size(); ++b) {
            if (a == b) continue;
            for (const bool same_challenge : {false, true}) {
                std::vector<Signed> inputs = honest;
                if (same_challenge) inputs[b] = inputs[a];
                inputs[a].add_to_s({{7}});
                inputs[b].add_to_s(U256{} - U256{{7}});
                CHECK(check_batch(inputs) == 2);
                inputs.insert(inputs.begin() + static_cast<std::ptrdiff_t>(b), honest[a]);
                CHECK(check_batch(inputs) == 2);
            }
        }
    }
    // Two errors of order 2 cancel under any odd weights, which is why cofactorless batches are exact.
    const EdgeCases::Point key = cases.point();
    const std::vector<Signed> pair{EdgeCases::sign(key, cases.point(4), {}),
                                   EdgeCases::sign(key, cases.point(4), {})};
    CHECK(check_batch(pair, Policy::openssl) == 2);
}

TEST_CASE("batches agree with verify at every density of awkward signatures") {
    EdgeCases cases(14);
    const EdgeCases::Point issuers[] = {cases.point(), cases.point(3), cases.point(0, true)};
    for (const std::size_t one_in : {1U, 3U, 20U}) {
        std::vector<Signed> inputs;
        while (inputs.size() < 150) {
            const bool awkward = cases.random().below(one_in) == 0;
            inputs.push_back(awkward ? cases.awkward() : cases.honest(issuers[cases.random().below(3)]));
        }
        for_each_backend([&] {
            for (const Policy policy : kAllPolicies) check_batch(inputs, policy);
        });
    }
    std::vector<Signed> all_bad = honest_batch(cases, ed25519::CulpritSearch::kSampleFrom);
    for (Signed& input : all_bad) input.message.push_back(0);
    CHECK(check_batch(all_bad) == all_bad.size());
    CHECK(observed_sums(all_bad).empty());
    CHECK(observed_short_runs == 0);
    all_bad[100].message.pop_back();
    CHECK(check_batch(all_bad) == all_bad.size() - 1);
}

TEST_CASE("the default equation has fresh, independent 128-bit weights") {
    EdgeCases cases(15);
    const std::vector<Signed> inputs = honest_batch(cases, 64);
    std::set<mpz_class> weights;
    mpz_class any_set, all_set = -1;
    for (int run = 0; run < 2; ++run) {
        const auto sums = observed_sums(inputs);
        REQUIRE(sums.size() == 1);
        REQUIRE(sums[0].size() == 2 * inputs.size());
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const ed25519::Term& term = sums[0][i];
            const mpz_class z =
                to_mpz(term.negative ? term.scalar : U256{} - term.scalar) % (mpz_class(1) << 128);
            weights.insert(z);
            any_set |= z;
            all_set &= z;
        }
    }
    CHECK(weights.size() == 2 * inputs.size());
    CHECK(any_set == (mpz_class(1) << 128) - 1);
    CHECK(all_set == 0);

    const BatchOptions heea{.method = BatchMethod::heea};
    const U256 first = observed_sums(inputs, heea).at(0).at(0).scalar;
    CHECK_FALSE(observed_sums(inputs, heea).at(0).at(0).scalar == first);
}

TEST_CASE("if the system's generator gives zeros, the weights still depend on every challenge and S") {
    EdgeCases cases(26);
    const ZeroEntropy zeros;
    for (const std::size_t size : {16U, 100U}) {
        const std::vector<Signed> honest = honest_batch(cases, size);
        for (const BatchMethod method : {BatchMethod::classic, BatchMethod::heea}) {
            const auto weight = [&](const std::vector<Signed>& inputs, std::size_t i) -> mpz_class {
                const ed25519::Term term = observed_sums(inputs, {.method = method}).at(0).at(i);
                return term.negative ? -to_mpz(term.scalar) : to_mpz(term.scalar);
            };
            const mpz_class first = weight(honest, 0), last = weight(honest, size - 1);
            REQUIRE(weight(honest, 0) == first);  // So the generator is out of the picture.
            for (std::size_t i = 1; i < size; i += i < size - 8 ? 3 : 1) {
                std::vector<Signed> other_s = honest;
                other_s[i].signature[32] ^= 1;
                CHECK(weight(other_s, 0) != first);
                CHECK(weight(spoilt(honest, i, size), 0) != first);
            }

            // Two errors that would cancel under the weights of the honest batch.
            std::vector<Signed> forged = honest;
            const auto add_to_s = [&](std::size_t i, const mpz_class& error) {
                std::uint8_t* const s = &forged[i].signature[32];
                const mpz_class sum = mod(to_mpz(U256::load(s)) + error, to_mpz(ed25519::kOrder));
                std::fill_n(s, 32, 0);
                mpz_export(s, nullptr, -1, 1, 0, 0, sum.get_mpz_t());
            };
            add_to_s(0, last);
            add_to_s(size - 1, -first);
            CHECK(check_batch(forged) == 2);
        }
    }
}

TEST_CASE("a repeated key is one term, and a lone culprit is found by a second sum") {
    EdgeCases cases(16);
    const EdgeCases::Point issuers[] = {cases.point(), cases.point()};
    std::vector<Signed> inputs;
    while (inputs.size() < 64) inputs.push_back(cases.honest(issuers[inputs.size() % 2]));
    CHECK(observed_sums(inputs).at(0).size() == 64 + 2);
    CHECK(observed_sums(inputs, {.method = BatchMethod::heea}).size() == 2);
    inputs[20].message.push_back(0);
    CHECK(observed_sums(inputs).size() == 2);

    for (const BatchMethod method : {BatchMethod::classic, BatchMethod::heea}) {
        std::vector<Verdict> verdicts(64), expected(64, Verdict::valid);
        expected[20] = Verdict::mismatch;
        auto state = BatchVerifier::State::once({.method = method});
        state.summation.one = bench::bos_coster_sum;
        verify_claims(claims_of(inputs), state, verdicts);
        CHECK(verdicts == expected);
    }
}

TEST_CASE("two culprits never pass for one, whatever their errors and places") {
    // Under equal weights these would sum to the error of a lone culprit between them, or beside them.
    EdgeCases cases(19);
    const std::vector<Signed> honest = honest_batch(cases, 64);
    for (const auto& [first, second] : {std::pair{0U, 2U}, {0U, 63U}, {30U, 31U}, {61U, 63U}}) {
        for (const U256& error : {U256{{1}}, U256{} - U256{{2}}}) {
            std::vector<Signed> inputs = honest;
            inputs[first].add_to_s({{1}});
            inputs[second].add_to_s(error);
            CHECK(check_batch(inputs) == 2);
        }
    }
}

TEST_CASE("short runs share their weights, yet no errors cancel within one or between two") {
    using ed25519::BatchPlanner;
    EdgeCases cases(24);
    const std::vector<Signed> honest = honest_batch(cases, 100);
    for_each_backend([&] {
        const ed25519::Costs& costs = active_kernels<ed25519::Kernels>().costs;
        const auto choice = BatchPlanner(costs, honest.size()).choose(honest.size(), 1.0 / 30);
        if (costs.lanes == 1) return;
        REQUIRE(choice.way == BatchPlanner::Choice::short_runs);
        const std::size_t length = choice.length;
        for (const auto& [first, second] : {std::pair<std::size_t, std::size_t>{0, 1},
                                            {0, length - 1},
                                            {1, length + 1},
                                            {length - 1, costs.lanes * length - 1}}) {
            std::vector<Signed> inputs = honest;
            inputs[second] = inputs[first];
            inputs[first].add_to_s({{7}});
            inputs[second].add_to_s(U256{} - U256{{7}});
            std::vector<Verdict> expected(inputs.size(), Verdict::valid);
            expected[first] = expected[second] = Verdict::mismatch;
            CHECK(verify_primed(entries_of(inputs), Policy::standard, 30) == expected);
        }
    });
}

TEST_CASE("the sum of a short run of valid signatures has small order") {
    // A wrong sum would change no verdict, since a run that fails is verified exactly.
    using namespace ed25519;
    EdgeCases cases(25);
    const std::vector<Claim> claims = claims_of(spoilt(honest_batch(cases, 45), 17, 100));
    std::vector<Affine> points(2 * claims.size());
    std::vector<DecodedClaim> decoded;
    for (const Claim& claim : claims) {
        Affine* own = &points[2 * decoded.size()];
        bool on_curve[2];
        active_kernels<Kernels>().decode(std::array{claim.key, claim.r}, own, on_curve);
        decoded.push_back({&claim, own, own + 1, 0, nullptr});
    }
    for_each_backend([&] {
        std::vector<Extended> sums(8);
        BatchEquation(BatchEquation::classic, decoded, 1, {}).short_run_sums(5, 5, sums);
        for (std::size_t run = 0; run < sums.size(); ++run) CHECK(has_small_order(sums[run]) == (run != 2));
    });
}

TEST_CASE("no mix of good and bad costs more than two sums and one exact pass") {
    EdgeCases cases(20);
    const std::vector<Signed> honest = honest_batch(cases, 600);
    const ed25519::BatchPlanner planner(active_kernels<ed25519::Kernels>().costs, honest.size());
    for (const auto& [first, every] :
         {std::pair{599U, 1U}, {8U, 1U}, {8U, 7U}, {8U, 20U}, {8U, 33U}, {50U, 100U}, {300U, 1U}}) {
        INFO("from " << first << ", every " << every);
        const std::vector<Signed> inputs = spoilt(honest, first, every);
        CHECK(check_batch(inputs) == (honest.size() - first + every - 1) / every);

        // Where culprits are dense from the sample on, sums save nothing, and only the first credit pays for
        // them.
        if (first != 8 || every > 7) continue;
        double cost = 0;
        for (const auto& terms : observed_sums(inputs)) cost += planner.sum_cost(terms.size() / 2);
        CHECK(cost + observed_short_runs <= 2 * planner.sum_cost(inputs.size()));
    }
}

TEST_CASE("a stream stops summing while many are bad, and starts again") {
    EdgeCases cases(21);
    const std::vector<Signed> honest = honest_batch(cases, 128), mixed = spoilt(honest, 1, 4);
    BatchVerifier::State state{{}, {0, true}};
    const auto sums = [&](const std::vector<Signed>& inputs) {
        return !observed_sums(inputs, state).empty() || observed_short_runs > 0;
    };
    CHECK(sums(mixed));
    CHECK_FALSE(sums(mixed));
    int batches = 1;
    while (!sums(honest) && batches < 50) ++batches;
    CHECK((batches > 1 && batches < 50));
}

TEST_CASE("a stream prepares the keys that recur, within its memory limit") {
    EdgeCases cases(22);
    std::vector<EdgeCases::Point> issuers{cases.point(), cases.point(3), cases.point(), cases.point(0, true),
                                          cases.point()};
    Signed off_curve = cases.honest();
    while (off_curve.verdict() != Verdict::key_not_on_curve) ++off_curve.key[0];
    std::vector<Signed> inputs;
    while (inputs.size() < 60) {
        inputs.push_back(
            EdgeCases::sign(issuers[inputs.size() % 5], cases.point(cases.random().below(2) * 5), {}));
        if (inputs.size() % 7 == 0) cases.damage(inputs.back());
        if (inputs.size() % 20 == 0) inputs.back() = off_curve;
    }
    const std::size_t one_key =
        PreparedKey::Tables::bytes(Scheme::ed25519, PreparedKey::Tables::kUsualWindow);
    for (const Policy policy : kAllPolicies) {
        std::vector<Verdict> expected;
        expected.reserve(inputs.size());
        for (const Signed& input : inputs) expected.push_back(input.verdict({.policy = policy}));
        for (const std::size_t limit : {std::size_t{0}, 2 * one_key + 1, 100 * one_key}) {
            BatchVerifier::State state{{policy}, {limit, true}};
            for (int round = 0; round < 12; ++round)
                REQUIRE(verify_entries(entries_of(inputs), state) == expected);
            CHECK(state.keys.memory_in_use() <= limit);
            if (policy == Policy::libsodium)
                CHECK(state.keys.memory_in_use() >= std::min<std::size_t>(limit / one_key, 5) * one_key);
        }
    }
}

TEST_CASE("a key with a wider table gives the same verdicts") {
    EdgeCases cases(23);
    std::vector<Signed> inputs;
    const EdgeCases::Point issuer = cases.point(1);
    while (inputs.size() < 2000) inputs.push_back(cases.honest(issuer));
    CHECK(check_batch(inputs, Policy::openssl) > 1500);
}

TEST_CASE("messages hashed in lanes may have any length") {
    EdgeCases cases(17);
    const EdgeCases::Point key = cases.point(), r = cases.point();
    std::vector<Signed> inputs;
    for (std::size_t size = 0; size < 1100; ++size)
        inputs.push_back(EdgeCases::sign(key, r, cases.random().bytes(size)));
    for_each_backend([&] { CHECK(check_batch(inputs) == 0); });
}

TEST_CASE("entries and verifiers keep their own domains and policies") {
    EdgeCases cases(18);
    const EdgeCases::Point key = cases.point();
    const Signed mixed = EdgeCases::sign(key, cases.point(1), {});
    std::vector<BatchEntry> entries(12, mixed.entry());
    entries[3].domain = {Variant::ctx, bytes_of("x")};
    entries[4].domain = {Variant::ph};
    std::vector<Verdict> expected(12, Verdict::valid);
    expected[3] = expected[4] = Verdict::mismatch;
    CHECK(verify_batch(entries) == expected);

    std::vector<Verifier> verifiers;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        verifiers.emplace_back(
            entries[i].key, mixed.signature,
            VerifyOptions{entries[i].domain, i == 7 ? Policy::libsodium : Policy::standard});
    }
    expected[7] = Verdict::mismatch;
    CHECK(finish_batch(verifiers) == expected);

    entries[5].signature = entries[5].signature.first(60);
    CHECK_THAT(error_of([&] { return verify_batch(entries); }), contains("64 bytes, not 60"));
}

TEST_CASE("the public vectors get their verdicts in batches", "[may-skip]") {
    for (const char* file : {"policies.jsonl", "cancelling.jsonl", "cardano.jsonl"}) {
        std::vector<Signed> inputs;
        for (const Vector& vector : load_vectors(file)) {
            Signed& input = inputs.emplace_back(Signed{{}, {}, vector.hex("message_hex")});
            REQUIRE((decode_hex(vector.text("public_key"), input.key) &&
                     decode_hex(vector.text("signature"), input.signature)));
        }
        for_each_backend([&] {
            for (const Policy policy : kAllPolicies) {
                if (inputs.size() > 1000 && policy != Policy::standard && policy != Policy::libsodium)
                    continue;
                check_batch(inputs, policy);
                CHECK(verify_all_prepared(inputs, policy) == verify_batch(entries_of(inputs), {policy}));
            }
        });
    }
}

}  // namespace edhs::test
