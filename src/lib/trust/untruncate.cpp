#include "truncate/untruncate.hpp"
#include "base/domain.hpp"
#include "sign/rereadable.hpp"
#include "trust/rule.hpp"

namespace edhs {

KeyringRecovery untruncate(const Keyring& keys, ByteView truncated, Message message,
                           const UntruncateOptions& options, const TrustOptions& trust) {
    const TrustRule rule(keys, Protocol::bare, trust.format);
    check_options(rule.leading_scheme(), {options.domain, options.policy});
    const unsigned bits = dropped_bits(rule.truncating_scheme(), truncated, options);
    check_domain(rule.truncating_scheme(), options.domain);
    std::vector<const PublicKey*> candidates;
    for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {  // The cheaper search first.
        if (!can_recover(scheme, bits, options.domain)) continue;
        for (const TrustedKey* key : rule.candidates(scheme).nameless) candidates.push_back(&key->public_key);
    }

    std::optional<Rereadable> rereadable;
    if (candidates.size() > 1) rereadable.emplace(message);
    const KeyedRecovery recovery = untruncate_among(
        candidates, truncated, [&] { return rereadable ? rereadable->from_start() : message; }, options);
    if (recovery.verdict != Verdict::valid) return {{}, recovery};
    const Permit permit = rule.permit(*candidates[recovery.key], trust.at.value_or(current_time()));
    return {permit, permit.valid() ? Recovery(recovery) : Recovery{}};
}

}  // namespace edhs
