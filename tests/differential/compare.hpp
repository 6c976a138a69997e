// Every back end and method against each other, and against libsodium and OpenSSL.
#pragma once

#include <cstdio>

#include "support/edge_cases.hpp"
#include "support/supported_backends.hpp"

namespace edhs::test {

inline void require_agreement(bool agreed, const char* who, const Signed& input, Policy policy) {
    if (agreed) return;
    static_cast<void>(std::fprintf(stderr, "%s disagrees under %s on %s: %s\n", who, name(policy).data(),
                                   name(active_backend()).data(), input.text().c_str()));
    std::abort();
}

/// The verdicts of `verify`, which are held against the library that the policy is named after, if any.
inline std::vector<Verdict> single_verdicts(std::span<const Signed> inputs, Policy policy, Method method) {
    std::vector<Verdict> verdicts;
    for (const Signed& input : inputs) {
        const Verdict verdict = verdicts.emplace_back(input.verdict({{}, policy, method}));
        const bool valid = verdict == Verdict::valid;
        if (policy == Policy::libsodium)
            require_agreement(input.libsodium_accepts() == valid, "libsodium", input, policy);
        if (policy == Policy::openssl)
            require_agreement(input.openssl_accepts() == valid, "OpenSSL", input, policy);
    }
    return verdicts;
}

inline void compare_batch(std::span<const Signed> inputs, const BatchOptions& options,
                          std::span<const Verdict> expected) {
    std::vector<BatchEntry> entries;
    for (const Signed& input : inputs) entries.push_back(input.entry());
    const std::vector<Verdict> verdicts = verify_batch(entries, options);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        require_agreement(verdicts[i] == expected[i], "the batch", inputs[i], options.policy);
    }
}

}  // namespace edhs::test
