// The input picks a few signatures and overwrites parts of them; all verifiers must then agree.
#include "differential/compare.hpp"
#include "system/sodium.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace edhs;
    using namespace edhs::test;
    if (size < 10) return 0;
    require_sodium();
    EdgeCases cases(UInt<1>::load(data).w[0]);
    const Policy policy = kAllPolicies[data[8] % 5];
    std::vector<Signed> inputs(1 + data[9] % 10);
    for (Signed& input : inputs) input = cases.awkward();
    // Each edit is a place among all the keys and signatures, and a byte to put there.
    for (std::size_t at = 10; at + 3 <= size && at < 400; at += 3) {
        Signed& input = inputs[data[at] % inputs.size()];
        const std::size_t place = data[at + 1] % 96;
        (place < 32 ? input.key[place] : input.signature[place - 32]) = data[at + 2];
    }

    use_backend(Backend::portable);
    const std::vector<Verdict> expected = single_verdicts(inputs, policy, Method::dsm);
    // Short runs need company.
    static const std::vector<Signed> company = [] {
        EdgeCases others(1);
        std::vector<Signed> honest(32);
        for (Signed& input : honest) input = others.honest();
        return honest;
    }();
    std::vector<Signed> crowd = inputs;
    crowd.insert(crowd.end(), company.begin(), company.end());
    std::vector<Verdict> of_crowd = expected;
    of_crowd.resize(crowd.size(), Verdict::valid);
    const PreparedKey key({Scheme::ed25519, inputs[0].key});
    for (const Backend backend : supported_backends()) {
        use_backend(backend);
        for (const BatchMethod method : {BatchMethod::automatic, BatchMethod::heea, BatchMethod::single}) {
            compare_batch(inputs, {policy, method}, expected);
        }
        compare_batch(inputs, {policy, BatchMethod::classic}, expected);
        if (data[8] / 5 % 4 == 0) compare_prepared(inputs, policy, expected);
        if (data[8] / 5 % 4 == 2) compare_primed(crowd, policy, 30, of_crowd);
        BatchVerifier stream({policy});
        if (data[8] / 5 % 4 == 1)
            compare_truncated(inputs, stream, policy, 8U + 8U * (data[9] / 10U % 4), expected);
        require_agreement(inputs[0].verdict({{}, policy, Method::dsm}) == expected[0], "DSM", inputs[0],
                          policy);
        require_agreement(key.verify(inputs[0].signature, inputs[0].message, {{}, policy}) == expected[0],
                          "the prepared key", inputs[0], policy);
    }
    return 0;
}
