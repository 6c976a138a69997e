#pragma once

#include "verify/single.hpp"
#include "verify/verifier_state.hpp"

namespace edhs::ed25519 {

inline Plan plan_for(const VerifyOptions& options) {
    return {options.method == Method::dsm ? nullptr : halving_for(options.policy)};
}

/// Ed25519 behind `Verifier`. A batch takes the claim instead of calling `finish`.
class VerifierState final : public Verifier::State {
public:
    VerifierState(const PublicKey& key, ByteView signature, const VerifyOptions& options)
        : builder_(key.bytes(), signature, options.domain),
          policy_(options.policy),
          method_(options.method) {}

    void update(ByteView piece) override { builder_.update(piece); }
    Verdict finish() override {
        return verify_claim(take_claim(), policy_, plan_for({{}, policy_, method_}));
    }

    Claim take_claim() { return builder_.finish(); }
    [[nodiscard]] Policy policy() const { return policy_; }
    [[nodiscard]] Method method() const { return method_; }

private:
    ClaimBuilder builder_;
    Policy policy_;
    Method method_;
};

}  // namespace edhs::ed25519
