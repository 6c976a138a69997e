// differential COUNT [SEED]: verifies COUNT honest, mutated and mixed-order signatures singly and in batches.
// Each batch draws its size, its share of awkward signatures, a policy, and a method and back end for each
// side. The batch calls are the plain one, a stream, one that expects bad signatures, prepared keys and
// truncated signatures.
#include "differential/compare.hpp"

#include "system/sodium.hpp"

namespace edhs::test {
namespace {

std::vector<Signed> draw_batch(EdgeCases& cases) {
    Random& random = cases.random();
    const std::size_t size =
        1 + random.below(std::size_t{4} << random.below(random.below(16) == 0 ? 13 : 10));
    const std::size_t one_in = random.below(2) == 0 ? 1 + random.below(size) : 1;
    const EdgeCases::Point issuer = cases.point(random.below(8));
    const bool one_issuer = random.below(2) == 0;
    std::vector<Signed> inputs;
    while (inputs.size() < size) {
        if (random.below(one_in) != 0) {
            inputs.push_back(one_issuer ? cases.honest(issuer) : cases.honest());
        } else if (inputs.empty() || random.below(3) != 0) {
            inputs.push_back(cases.awkward());
        } else {
            inputs.push_back(inputs[random.below(inputs.size())]);
            if (random.below(8) != 0) cases.damage(inputs.back());
        }
    }
    return inputs;
}

}  // namespace
}  // namespace edhs::test

int main(int argc, char** argv) {
    using namespace edhs;
    using namespace edhs::test;
    require_sodium();
    const std::uint64_t count = argc > 1 ? std::stoull(argv[1]) : 10000;
    EdgeCases cases(argc > 2 ? std::stoull(argv[2]) : 1);
    Random& random = cases.random();
    const std::vector<Backend>& backends = supported_backends();

    std::vector<BatchVerifier> streams;
    for (const Policy policy : kAllPolicies) streams.emplace_back(BatchOptions{policy});

    std::size_t done = 0, valid = 0, batches = 0;
    for (; done < count; ++batches) {
        const std::vector<Signed> inputs = draw_batch(cases);
        const Policy policy = kAllPolicies[random.below(5)];
        use_backend(backends[random.below(backends.size())]);
        const auto expected =
            single_verdicts(inputs, policy, random.below(4) == 0 ? Method::dsm : Method::qsm);
        use_backend(backends[random.below(backends.size())]);
        BatchVerifier& stream = streams[static_cast<std::size_t>(policy)];
        switch (random.below(inputs.size() > 200 ? 7 : 8)) {
            case 0:
            case 1: compare_batch(inputs, {policy}, expected); break;
            case 2: compare_batch(inputs, {policy, BatchMethod::classic}, expected); break;
            case 3: compare_batch(inputs, {policy, BatchMethod::heea}, expected); break;
            case 4:
                compare_verdicts(stream.verify(shortened(inputs, 0)), expected, "the stream", inputs, policy);
                break;
            case 5:
                compare_truncated(inputs, stream, policy, 8 + 8 * static_cast<unsigned>(random.below(4)),
                                  expected);
                break;
            case 6: compare_primed(inputs, policy, std::size_t{20} << random.below(6), expected); break;
            default: compare_prepared(inputs, policy, expected);
        }
        done += inputs.size();
        valid += static_cast<std::size_t>(std::count(expected.begin(), expected.end(), Verdict::valid));
    }
    std::printf("%zu signatures, %zu of them valid, in %zu batches: no disagreement\n", done, valid, batches);
}
