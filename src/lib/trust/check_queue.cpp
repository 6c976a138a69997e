#include "trust/check_queue.hpp"

#include <algorithm>
#include <utility>

#include "edhs/batch.hpp"
#include "trust/line_endings.hpp"
#include "trust/saved_signature.hpp"
#include "verify/sums.hpp"

namespace edhs {
namespace {

constexpr std::size_t kChecksInBatch = 128;
constexpr std::size_t kVerifiersInBatch = 4096;

VerifyOptions verify_options(const CheckOptions& options) {
    return {options.domain.value_or(Domain{}), options.policy, options.method};
}

void feed_all(std::span<Verifier> verifiers, Message message) {
    message.feed([&](ByteView piece) {
        for (Verifier& verifier : verifiers) verifier.update(piece);
    });
}

/// One signature, with its attachment, is not worth a batch's randomisers.
std::vector<Verdict> settle(std::span<Verifier> verifiers) {
    return finish_batch(verifiers, verifiers.size() <= 2 ? BatchMethod::single : BatchMethod::automatic);
}

/// Why it is invalid whatever the message; empty if it may be valid.
std::string refusal_at_sight(const ReadSignature& signature) {
    const auto& [envelope, rule, keys] = signature;
    const SignatureClaim claim = envelope->claim();
    const bool has_trusted_key =
        std::ranges::any_of(keys, [](const TrustedKey* key) { return !key->revoked; });
    if (has_trusted_key || !envelope->names_signer()) return envelope->refusal();
    if (rule->names_revoked(claim)) return kRevokedReason;
    if (envelope->refusal().empty()) rule->require_checkable(claim);
    return keys.empty() ? "it was made by " + envelope->signer() : envelope->refusal();
}

}  // namespace

std::vector<Verifier> CheckQueue::start(const ReadSignature& signature, Message message) const {
    std::vector<Verifier> verifiers;
    verifiers.reserve(signature.keys.size());
    for (const TrustedKey* key : signature.keys) {
        verifiers.emplace_back(key->public_key, signature.envelope->signature(key->public_key.scheme()),
                               verify_options(options_));
    }
    const std::optional<Bytes> digest = signature.envelope->digest(message);
    feed_all(verifiers, digest ? Message(*digest) : message);
    return verifiers;
}

std::vector<Verifier> CheckQueue::start(const ReadSignature& signature,
                                        const Envelope::Attachment& attachment) const {
    std::vector<Verifier> verifiers;
    verifiers.reserve(signature.keys.size());
    for (const TrustedKey* key : signature.keys) {
        verifiers.emplace_back(key->public_key, attachment.signature, verify_options(options_));
    }
    feed_all(verifiers, attachment.message);
    return verifiers;
}

void CheckQueue::add(Message file, Message message, std::string_view path) {
    SavedSignature saved(file);
    const bool embeds = saved.embeds();
    Check check{reader_.read(embeds ? saved.header() : saved.whole(), path)};
    const Envelope* envelope = check.signature.envelope.get();
    check.refusal = refusal_at_sight(check.signature);
    if (check.refusal.empty()) {
        ShortCopy copy(message);
        std::vector<Verifier> verifiers = start(check.signature, copy.message());
        check.short_message = copy.take();
        std::optional<Envelope::Attachment> attachment = envelope->attachment();
        if (embeds) {
            attachment = {envelope->signature(Scheme::ed25519), saved,
                          "the message that the signature embeds is another one"};
        }
        if (attachment) {
            check.attachment_fault = attachment->otherwise;
            std::ranges::move(start(check.signature, *attachment), std::back_inserter(verifiers));
        }
        check.verifiers = verifiers.size();
        std::ranges::move(verifiers, std::back_inserter(verifiers_));
    }
    checks_.push_back(std::move(check));
}

bool CheckQueue::is_full() const {
    return checks_.size() >= kChecksInBatch || verifiers_.size() >= kVerifiersInBatch;
}

CheckResult CheckQueue::judge(const Check& check, std::span<const Verdict> verdicts, Time at) const {
    const auto& [envelope, rule, keys] = check.signature;
    CheckResult result{.reason = check.refusal, .names_key = !keys.empty() && envelope->names_signer()};
    if (!check.refusal.empty()) return result;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (verdicts[i] != Verdict::valid) continue;
        const bool whole = check.attachment_fault == nullptr || verdicts[keys.size() + i] == Verdict::valid;
        const Permit permit = rule->permit(keys[i]->public_key, at, envelope->claim());
        result.reason = whole ? permit.refusal : check.attachment_fault;
        if (!whole || !permit.valid()) continue;
        result.key = permit.key;
        envelope->complete(result);
        return result;
    }
    if (!result.reason.empty()) return result;
    result.reason = keys.size() == 1 || result.names_key
                        ? describe(verdicts.front())
                        : "the signature does not match the message under any of the keys";
    if (!check.short_message) return result;
    result.hint = line_ending_hint(*check.short_message, [&](ByteView guess) {
        std::vector<Verifier> verifiers = start(check.signature, guess);
        return std::ranges::count(settle(verifiers), Verdict::valid) != 0;
    });
    return result;
}

std::vector<CheckResult> CheckQueue::finish() {
    const std::vector<Check> checks = std::exchange(checks_, {});
    std::vector<Verifier> verifiers = std::exchange(verifiers_, {});
    const std::vector<Verdict> verdicts = settle(verifiers);
    const Time at = options_.at.value_or(current_time());
    std::vector<CheckResult> results;
    std::span<const Verdict> rest = verdicts;
    for (const Check& check : checks) {
        results.push_back(judge(check, rest.first(check.verifiers), at));
        rest = rest.subspan(check.verifiers);
    }
    return results;
}

}  // namespace edhs
