#include "bench/inputs.hpp"
#include "bench/p256_inputs.hpp"
#include "bench/row.hpp"
#include "edhs/batch.hpp"

namespace edhs::bench {
namespace {

Workload p256_singles() {
    auto call = [inputs = p256_inputs(kInputCount, kInputCount)](std::size_t i) {
        return verify(inputs[i].key, inputs[i].signature, inputs[i].message) == Verdict::valid;
    };
    return {std::move(call), kInputCount};
}

/// Each call starts from the keys' bytes, so it includes preparing those that recur.
Workload p256_batches(std::size_t size, std::size_t keys) {
    auto call = [size, inputs = p256_inputs(kInputCount, keys)](std::size_t number) {
        std::vector<BatchEntry> entries;
        entries.reserve(size);
        for (const SignedP256& input : std::span(inputs).subspan(number * size, size)) {
            entries.push_back({input.key, input.signature, input.message});
        }
        return verify_batch(entries) == std::vector(size, Verdict::valid);
    };
    return {std::move(call), kInputCount / size, size};
}

}  // namespace

void add_p256_rows(Rows& rows) {
    rows.push_back({"verify/p256/auto", p256_singles});
    for (const std::size_t keys : {kInputCount, std::size_t{1}}) {
        for (const std::size_t size : {8U, 64U, 1024U}) {
            rows.push_back({(keys == 1 ? "batch/p256/one-key/" : "batch/p256/auto/") + std::to_string(size),
                            [size, keys] { return p256_batches(size, keys); }});
        }
    }
}

}  // namespace edhs::bench
