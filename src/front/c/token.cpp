#include "edhs/token.hpp"

#include <mutex>

#include "c/keyring.hpp"

struct edhs_token_verifier {
    std::unique_ptr<const edhs::Keyring> keys;
    edhs::TokenVerifier verifier;
    /// Held from a call's start to its end, since the answers lie in the verifier.
    std::unique_ptr<std::mutex> turn = std::make_unique<std::mutex>();
};

namespace edhs::capi {
namespace {

int status_of_token(const RecordAnswer& token, AnswerOutput output) {
    if (token.status == RecordStatus::malformed) throw Error(*token.error);
    if (token.status != RecordStatus::valid) return fail(EDHS_INVALID, EDHS_KIND_REFUSED, token.reason);
    output.write({Bytes(token.payload.begin(), token.payload.end()), token.key->signer()});
    return EDHS_OK;
}

}  // namespace
}  // namespace edhs::capi

using namespace edhs;
using namespace edhs::capi;

int edhs_token_verifier_new(edhs_token_verifier** verifier, const edhs_keyring* keyring,
                            const edhs_claim* claims, size_t claim_count) noexcept {
    return create(verifier, [&] {
        TokenOptions options{.trust = usable(keyring).trust};
        for (const edhs_claim& claim : items_of(claims, claim_count, "the claims")) {
            options.claims.push_back(
                {&required(claim.name, "a claim's name"), &required(claim.value, "a claim's value")});
        }
        auto keys = std::make_unique<const Keyring>(keyring->keys);
        TokenVerifier made(*keys, std::move(options));
        return edhs_token_verifier{std::move(keys), std::move(made)};
    });
}

void edhs_token_verifier_free(edhs_token_verifier* verifier) noexcept { delete verifier; }

int edhs_token_verify(edhs_answer** answer, edhs_token_verifier* verifier, const void* token,
                      size_t size) noexcept {
    const AnswerOutput output(answer);
    return catching([&] {
        const std::string_view text = text_of(view(token, size, "the token"));
        const std::lock_guard lock(*required(verifier, "the verifier").turn);
        return status_of_token(verifier->verifier.verify(text), output);
    });
}

int edhs_token_verify_each(edhs_answer** answers, edhs_token_verifier* verifier, const edhs_bytes* tokens,
                           size_t count, edhs_result* results) noexcept {
    if (answers != nullptr) std::fill_n(answers, count, nullptr);
    const auto convert = [&](std::size_t i) {
        return text_of(view(tokens[i].data, tokens[i].size, "a token"));
    };
    std::unique_lock<std::mutex> lock;
    const auto judge = [&](const auto& texts) {
        if (!lock) lock = std::unique_lock(*required(verifier, "the verifier").turn);
        return verifier->verifier.verify(std::span<const std::string_view>(texts));
    };
    const auto conclude = [&](const RecordAnswer& token, std::size_t i) {
        return status_of_token(token, AnswerOutput(answers != nullptr ? answers + i : nullptr));
    };
    return Results(count, nullptr, results).fill(tokens, convert, judge, conclude);
}
