// Every back end and method against each other, and against libsodium and OpenSSL.
#pragma once

#include <cstdio>

#include "support/prepared.hpp"
#include "support/primed.hpp"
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

inline void compare_verdicts(std::span<const Verdict> verdicts, std::span<const Verdict> expected,
                             const char* who, std::span<const Signed> inputs, Policy policy) {
    for (std::size_t i = 0; i < inputs.size(); ++i)
        require_agreement(verdicts[i] == expected[i], who, inputs[i], policy);
}

inline void compare_batch(std::span<const Signed> inputs, const BatchOptions& options,
                          std::span<const Verdict> expected) {
    compare_verdicts(verify_batch(shortened(inputs, 0), options), expected, "the batch", inputs,
                     options.policy);
}

inline void compare_primed(std::span<const Signed> inputs, Policy policy, std::size_t one_in,
                           std::span<const Verdict> expected) {
    compare_verdicts(verify_primed(shortened(inputs, 0), policy, one_in), expected, "the primed stream",
                     inputs, policy);
}

inline void compare_prepared(std::span<const Signed> inputs, Policy policy,
                             std::span<const Verdict> expected) {
    compare_verdicts(verify_all_prepared(inputs, policy), expected, "the prepared batch", inputs, policy);
}

/// What is recovered must be valid, and a valid signature must be recovered.
inline void compare_truncated(std::span<const Signed> inputs, BatchVerifier& verifier, Policy policy,
                              unsigned bits, std::span<const Verdict> expected) {
    const std::vector<Recovery> found = verifier.untruncate(shortened(inputs, bits), {.policy = policy});
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const Signed whole{inputs[i].key, found[i].signature, inputs[i].message};
        const bool agreed = found[i].verdict != Verdict::valid ? expected[i] != Verdict::valid
                            : whole.signature == inputs[i].signature
                                ? expected[i] == Verdict::valid
                                : whole.verdict({{}, policy}) == Verdict::valid;
        require_agreement(agreed, "the truncated batch", inputs[i], policy);
    }
}

}  // namespace edhs::test
