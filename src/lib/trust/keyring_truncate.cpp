#include "edhs/keyring_truncate.hpp"

#include "sign/rereadable.hpp"
#include "ticket/keys.hpp"

namespace edhs {

Scheme truncating_scheme(const Keyring& keys) noexcept {
    Scheme best = Scheme::ed448;
    for (const TrustedKey& key : keys.keys()) {
        if (max_truncation(key.public_key.scheme()) > max_truncation(best)) best = key.public_key.scheme();
    }
    return best;
}

KeyringRecovery untruncate(const Keyring& all_keys, ByteView truncated, Message message,
                           const UntruncateOptions& options, std::optional<Time> at, bool format_named) {
    const Keyring keys = ticket::bare_keys(all_keys, options, format_named);
    const unsigned bits = dropped_bits(truncating_scheme(keys), truncated, options);
    check_domain(truncating_scheme(keys), options.domain);
    std::vector<const TrustedKey*> candidates = ticket::distinct_keys(keys);
    std::erase_if(candidates, [&](const TrustedKey* key) {
        return !can_recover(key->public_key.scheme(), bits, options.domain);
    });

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
            const Keyring::Permit permit = keys.permit_bare(key, at.value_or(current_time()));
            if (permit.key == nullptr) return {{}, std::nullopt, permit.refusal};
            return {recovery, *permit.key};
        }
        if (candidates.size() == 1) return {recovery};
    }
    return {};
}

}  // namespace edhs
