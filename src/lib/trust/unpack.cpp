#include "trust/rule.hpp"

#include "base/domain.hpp"

namespace edhs {

struct KeyringUnpacker::State {
    State(const Keyring& keyring, const UntruncateOptions& options, const TrustOptions& trust)
        : rule(keyring, Protocol::bare, trust.format),
          keys(keys_to_try(options)),
          unpacker(keys, options),
          at(trust.at) {}

    [[nodiscard]] std::vector<PublicKey> keys_to_try(const UntruncateOptions& options) const {
        check_options(rule.leading_scheme(), {options.domain, options.policy});
        std::vector<PublicKey> all;
        for (const Scheme scheme : rule.schemes()) {
            for (const TrustedKey* key : rule.candidates(scheme).nameless) all.push_back(key->public_key);
        }
        return all;
    }

    [[nodiscard]] KeyringScan judge(Scan scan, Time now) const {
        if (scan.verdict != Verdict::valid) return {{}, scan.verdict, scan.bits};
        Permit permit = rule.permit(keys[scan.key], at.value_or(now));
        const Verdict verdict = permit.valid() ? Verdict::valid : Verdict::mismatch;
        return {std::move(permit), verdict, scan.bits, std::move(scan.message)};
    }

    TrustRule rule;
    std::vector<PublicKey> keys;
    Unpacker unpacker;
    std::optional<Time> at;
};

KeyringUnpacker::KeyringUnpacker(const Keyring& keys, const UntruncateOptions& options,
                                 const TrustOptions& trust)
    : state_(std::make_unique<State>(keys, options, trust)) {}
KeyringUnpacker::KeyringUnpacker(KeyringUnpacker&&) noexcept = default;
KeyringUnpacker& KeyringUnpacker::operator=(KeyringUnpacker&&) noexcept = default;
KeyringUnpacker::~KeyringUnpacker() = default;

void KeyringUnpacker::check(ByteView payload) const { state_->unpacker.check(payload); }

KeyringScan KeyringUnpacker::unpack(ByteView payload, Time now) {
    return state_->judge(state_->unpacker.unpack(payload), now);
}

std::vector<std::optional<KeyringScan>> KeyringUnpacker::unpack_shallow(std::span<const ByteView> payloads,
                                                                        Time now) {
    std::vector<std::optional<KeyringScan>> answers;
    answers.reserve(payloads.size());
    for (std::optional<Scan>& scan : state_->unpacker.unpack_shallow(payloads)) {
        answers.push_back(scan ? std::optional(state_->judge(std::move(*scan), now)) : std::nullopt);
    }
    return answers;
}

KeyringScan KeyringUnpacker::unpack_deep(ByteView payload, Time now) {
    return state_->judge(state_->unpacker.unpack_deep(payload), now);
}

KeyringScan unpack(const Keyring& keys, ByteView payload, const UntruncateOptions& options,
                   const TrustOptions& trust) {
    return KeyringUnpacker(keys, options, trust).unpack(payload, trust.at ? *trust.at : current_time());
}

}  // namespace edhs
