#include "sign/rereadable.hpp"
#include "trust/rule.hpp"

namespace edhs {

KeyringRecovery untruncate(const Keyring& keys, ByteView truncated, Message message,
                           const UntruncateOptions& options, const TrustOptions& trust) {
    const TrustRule rule(keys, Protocol::bare, trust.format);
    check_options(rule.leading_scheme(), {options.domain, options.policy});
    const unsigned bits = dropped_bits(rule.truncating_scheme(), truncated, options);
    check_domain(rule.truncating_scheme(), options.domain);
    std::vector<const TrustedKey*> candidates;
    for (const Scheme scheme : rule.schemes()) {
        const auto of_scheme = rule.candidates(scheme).nameless;
        if (can_recover(scheme, bits, options.domain))
            candidates.insert(candidates.end(), of_scheme.begin(), of_scheme.end());
    }

    std::optional<Rereadable> rereadable;
    if (candidates.size() > 1) rereadable.emplace(message);
    const SearchTable shared_table;
    UntruncateOptions attempt = options;
    if (attempt.table == nullptr) attempt.table = &shared_table;
    for (const TrustedKey* candidate : candidates) {
        const PublicKey& key = candidate->public_key;
        attempt.fold = options.fold && key.scheme() == Scheme::ed25519;
        const Recovery recovery =
            untruncate(key, truncated, rereadable ? rereadable->from_start() : message, attempt);
        if (recovery.verdict == Verdict::valid) {
            const Permit permit = rule.permit(key, trust.at.value_or(current_time()));
            return {permit, permit.valid() ? recovery : Recovery{}};
        }
        if (candidates.size() == 1) return {{}, recovery};
    }
    return {};
}

}  // namespace edhs
