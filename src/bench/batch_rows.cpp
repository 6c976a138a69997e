#include <numeric>

#include "bench/bos_coster.hpp"
#include "bench/inputs.hpp"
#include "bench/row.hpp"
#include "verify/batch_claims.hpp"
#include "verify/batch_hashing.hpp"

namespace edhs::bench {
namespace {

enum class Culprits : std::uint8_t { none, one, all };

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
    verify_claims(ed25519::make_claims(entries, places), options, verdicts, bos_coster_sum);
    return verdicts;
}

Workload batch_workload(const BatchCase& batch, std::size_t size) {
    const std::vector<Signed>& inputs = batch.one_key ? one_key_inputs() : shared_inputs();
    const auto call = [&inputs, batch, size](std::size_t number) {
        // A culprit has its neighbour's message. A lone one is in another place in each call.
        const auto is_culprit = [&](std::size_t i) {
            return batch.culprits == Culprits::all ||
                   (batch.culprits == Culprits::one && i == (37 * number + 11) % size);
        };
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
    // Finding a culprit costs more in some places than in others, so those rows are averages.
    const bool uneven = batch.culprits == Culprits::one;
    return {call, std::max<std::size_t>(kInputCount / size, uneven ? 8 : 1), size, uneven};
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
}

}  // namespace edhs::bench
