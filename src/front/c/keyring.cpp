#include "c/keyring.hpp"

namespace edhs::capi {
namespace {

struct OwnedAnswer : edhs_answer {
    AnswerText text;
};

}  // namespace

const edhs_keyring& usable(const edhs_keyring* keyring) {
    if (required(keyring, "the keyring").failure) std::rethrow_exception(keyring->failure);
    return *keyring;
}

AnswerOutput::AnswerOutput(edhs_answer** answer) noexcept : answer_(answer) {
    if (answer_ != nullptr) *answer_ = nullptr;
}

void AnswerOutput::write(AnswerText text) {
    if (answer_ == nullptr) return;
    auto owned = std::make_unique<OwnedAnswer>(OwnedAnswer{{}, std::move(text)});
    AnswerText& kept = owned->text;
    kept.message.push_back(0);
    static_cast<edhs_answer&>(*owned) = {kept.message.data(), kept.message.size() - 1, kept.signer.c_str(),
                                         kept.bits,           kept.first_seen.c_str(), kept.gate.c_str()};
    *answer_ = owned.release();
}

int status_of(ScanAnswer scan, AnswerOutput& output) {
    if (scan.status == ScanStatus::malformed) throw Error(*scan.reason);
    if (scan.status == ScanStatus::invalid)
        return fail(EDHS_INVALID, EDHS_KIND_MISMATCH, scan.reason->what());
    output.write({std::move(scan.message), scan.signer, scan.bits, scan.first_seen, scan.gate});
    if (scan.status == ScanStatus::valid) return EDHS_OK;
    if (scan.status == ScanStatus::refused) return fail(EDHS_INVALID, EDHS_KIND_REFUSED, scan.reason->what());
    return fail(EDHS_INVALID, EDHS_KIND_DUPLICATE, "it was admitted at " + scan.first_seen);
}

}  // namespace edhs::capi

using namespace edhs;
using namespace edhs::capi;

void edhs_answer_free(edhs_answer* answer) noexcept { delete static_cast<OwnedAnswer*>(answer); }

int edhs_keyring_new(edhs_keyring** keyring, const edhs_trust* trust) noexcept {
    return create(keyring, [&] {
        edhs_keyring made;
        if (trust == nullptr) return made;
        if (trust->format != nullptr) made.trust.format = parse_signature_format(trust->format);
        if (trust->at != nullptr) made.trust.at = parse_time(trust->at);
        return made;
    });
}

void edhs_keyring_free(edhs_keyring* keyring) noexcept { delete keyring; }

int edhs_keyring_add(edhs_keyring* keyring, const void* text, size_t size) noexcept {
    return catching([&] {
        required(keyring, "the keyring").keys.add(view(text, size, "the keys' text"));
        return EDHS_OK;
    });
}

int edhs_keyring_revoke(edhs_keyring* keyring, const void* text, size_t size) noexcept {
    return catching([&] {
        edhs_keyring& given = required(keyring, "the keyring");
        try {
            given.keys.revoke(view(text, size, "the revoked keys' text"), "the revoked keys");
        } catch (...) {
            given.failure = std::current_exception();
            throw;
        }
        return EDHS_OK;
    });
}
