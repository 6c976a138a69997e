#include <numeric>
#include <random>
#include <utility>

#include "bench/bos_coster.hpp"
#include "bench/inputs.hpp"
#include "bench/row.hpp"
#include "verify/batch_claims.hpp"
#include "verify/batch_hashing.hpp"

namespace edhs::bench {
namespace {

enum class Culprits : std::uint8_t { none, one, some, all };

struct BatchCase {
    const char* name;
    BatchOptions options{};
    bool bos_coster = false;
    bool one_key = false;
    Culprits culprits = Culprits::none;
};

std::vector<Verdict> verify_by_bos_coster(std::span<const BatchEntry> entries, const BatchOptions& options) {
    std::vector<std::size_t> places(entries.size());
    std::iota(places.begin(), places.end(), 0);
    std::vector<Verdict> verdicts(entries.size());
    auto state = BatchVerifier::State::once(options);
    state.summation.one = bos_coster_sum;
    verify_claims(ed25519::make_claims(entries, places), state, verdicts);
    return verdicts;
}

/// A flag for each signature of each call. The places are random, and the same in every run.
Bytes culprits_of(Culprits culprits, std::size_t calls, std::size_t size) {
    Bytes is_bad(calls * size, culprits == Culprits::all ? 1 : 0);
    const std::size_t each = culprits == Culprits::one    ? 1
                             : culprits == Culprits::some ? (size + 50) / 100
                                                          : 0;
    std::mt19937 random(1);
    for (std::size_t call = 0; call < calls; ++call) {
        for (std::size_t placed = 0; placed < each;) {
            if (std::exchange(is_bad[call * size + random() % size], 1) == 0) ++placed;
        }
    }
    return is_bad;
}

Workload batch_workload(const BatchCase& batch, std::size_t size) {
    const std::vector<Signed>& inputs = batch.one_key ? one_key_inputs() : shared_inputs();
    // Finding culprits costs more in some places than in others, so those rows are averages.
    const bool uneven = batch.culprits == Culprits::one || batch.culprits == Culprits::some;
    const std::size_t calls = std::max<std::size_t>(kInputCount / size, uneven ? 16 : 1);
    const auto call = [&inputs, batch, size,
                       is_bad = culprits_of(batch.culprits, calls, size)](std::size_t number) {
        // A culprit has its neighbour's message.
        const auto is_culprit = [&](std::size_t i) { return is_bad[number * size + i] != 0; };
        std::vector<BatchEntry> entries;
        entries.reserve(size);
        for (std::size_t i = 0; i < size; ++i) {
            const std::size_t at = (number * size + i) % kInputCount;
            entries.push_back({{Scheme::ed25519, inputs[at].key},
                               inputs[at].signature,
                               inputs[is_culprit(i) ? at ^ 1 : at].message});
        }
        const auto verdicts =
            (batch.bos_coster ? verify_by_bos_coster : verify_batch)(entries, batch.options);
        for (std::size_t i = 0; i < size; ++i) {
            if (verdicts[i] != (is_culprit(i) ? Verdict::mismatch : Verdict::valid)) return false;
        }
        return true;
    };
    return {call, calls, size, uneven};
}

Workload recurring_workload(std::size_t size) {
    const auto inputs = std::make_shared<const std::vector<Signed>>(signed_inputs(kInputCount, size));
    std::vector<PreparedKey> keys;
    keys.reserve(size);
    for (std::size_t i = 0; i < size; ++i) keys.emplace_back(PublicKey{Scheme::ed25519, (*inputs)[i].key});
    const auto call = [inputs, keys, size](std::size_t number) {
        std::vector<PreparedEntry> entries;
        entries.reserve(size);
        for (std::size_t i = 0; i < size; ++i) {
            const Signed& input = (*inputs)[number * size + i];
            entries.push_back({&keys[i], input.signature, input.message});
        }
        return verify_prepared_batch(entries, Policy::libsodium) == std::vector(size, Verdict::valid);
    };
    return {call, kInputCount / size, size};
}

}  // namespace

void add_batch_rows(Rows& rows) {
    constexpr BatchOptions kClassic{.method = BatchMethod::classic}, kHeea{.method = BatchMethod::heea};
    const BatchCase cases[] = {
        {"auto"},
        {"classic", kClassic},
        {"heea", kHeea},
        {.name = "bos-coster-classic", .options = kClassic, .bos_coster = true},
        {.name = "bos-coster-heea", .options = kHeea, .bos_coster = true},
        {.name = "one-key", .one_key = true},
        {"exact", {.policy = Policy::libsodium}},
        {.name = "one-bad", .culprits = Culprits::one},
        {.name = "all-bad", .culprits = Culprits::all},
    };
    for (const BatchCase& batch : cases) {
        for (const std::size_t size : {4U, 8U, 16U, 32U, 64U, 128U, 1024U}) {
            rows.push_back({"batch/ed25519/" + std::string(batch.name) + "/" + std::to_string(size),
                            [batch, size] { return batch_workload(batch, size); }});
        }
    }
    rows.push_back(
        {"batch/ed25519/some-bad/1024", [] { return batch_workload({.culprits = Culprits::some}, 1024); }});
    rows.push_back({"batch/ed25519/recurring/128", [] { return recurring_workload(128); }});
}

}  // namespace edhs::bench
