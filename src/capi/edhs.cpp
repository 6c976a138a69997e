#include "edhs/edhs.h"

#include <algorithm>

#include "base/domain.hpp"
#include "edhs/batch.hpp"
#include "edhs/truncate.hpp"

namespace edhs {
namespace {

static_assert(EDHS_ED448 == int(Scheme::ed448) && EDHS_P256 == int(Scheme::p256));
static_assert(EDHS_VARIANT_CTX == int(Variant::ctx) && EDHS_VARIANT_PH == int(Variant::ph));
static_assert(EDHS_POLICY_RFC8032 == int(Policy::rfc8032) && EDHS_POLICY_ZIP215 == int(Policy::zip215) &&
              EDHS_POLICY_LIBSODIUM == int(Policy::libsodium) && EDHS_POLICY_OPENSSL == int(Policy::openssl));

/// A fixed buffer, so that running out of memory can be reported too.
thread_local char last_reason[256];

int fail(int status, std::string_view reason) noexcept {
    last_reason[reason.copy(last_reason, sizeof last_reason - 1)] = '\0';
    return status;
}

int status_of(Verdict verdict) noexcept {
    return verdict == Verdict::valid ? EDHS_OK : fail(EDHS_INVALID, describe(verdict));
}

/// The status that `step` returns, or EDHS_ERROR if it throws.
template <class Step>
int catching(Step&& step) noexcept {
    try {
        return step();
    } catch (const std::exception& error) {
        return fail(EDHS_ERROR, error.what());
    } catch (...) {
        return fail(EDHS_ERROR, "an unknown exception");
    }
}

template <class Enum>
Enum constant(int value, Enum last, const char* what) {
    if (value < 0 || value > static_cast<int>(last)) throw Error(std::to_string(value) + " is no " + what);
    return static_cast<Enum>(value);
}

Scheme scheme_of(int value) { return constant(value, Scheme::p256, "scheme"); }
Policy policy_of(int value) { return constant(value, Policy::openssl, "policy"); }

bool fold_of(unsigned flags) {
    if (flags > EDHS_FOLD) throw Error("unknown flags: " + std::to_string(flags));
    return flags == EDHS_FOLD;
}

ByteView view(const std::uint8_t* data, std::size_t size, const char* what) {
    if (data == nullptr && size != 0) throw Error(std::string(what) + " is a null pointer");
    return {data, size};
}

BatchEntry entry_of(const edhs_signed* item) {
    if (item == nullptr) throw Error("the item is a null pointer");
    return {{scheme_of(item->scheme), view(item->public_key, item->public_key_size, "the public key")},
            view(item->signature, item->signature_size, "the signature"),
            view(item->message, item->message_size, "the message"),
            {constant(item->variant, Variant::ph, "variant"),
             view(item->context, item->context_size, "the context")}};
}

/// Leaves the malformed items out of the batch, so that the others still get their verdicts.
int verify_items(std::span<const edhs_signed> items, Policy policy, int* statuses) {
    std::vector<BatchEntry> entries;
    std::vector<std::size_t> places;
    entries.reserve(items.size());
    places.reserve(items.size());
    int worst = EDHS_OK;
    for (std::size_t i = 0; i < items.size(); ++i) {
        worst = std::max(worst, catching([&] {
                             const BatchEntry entry = entry_of(&items[i]);
                             check_signature_size(entry.key.scheme(), entry.signature);
                             check_domain(entry.key.scheme(), entry.domain);
                             entries.push_back(entry);
                             places.push_back(i);
                             return EDHS_OK;
                         }));
    }
    const std::vector<Verdict> verdicts = verify_batch(entries, {.policy = policy});
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        if (statuses != nullptr) statuses[places[i]] = verdicts[i] == Verdict::valid ? EDHS_OK : EDHS_INVALID;
        if (worst == EDHS_OK) worst = status_of(verdicts[i]);
    }
    return worst;
}

}  // namespace
}  // namespace edhs

int edhs_verify(const edhs_signed* item, int policy) noexcept {
    using namespace edhs;
    return catching([&] {
        const BatchEntry entry = entry_of(item);
        return status_of(
            verify(entry.key, entry.signature, entry.message, {entry.domain, policy_of(policy)}));
    });
}

int edhs_verify_batch(const edhs_signed* items, size_t count, int policy, int* statuses) noexcept {
    using namespace edhs;
    if (statuses != nullptr) std::fill_n(statuses, count, EDHS_ERROR);
    if (items == nullptr || count == 0) return fail(EDHS_ERROR, "there are no items");
    return catching([&] { return verify_items({items, count}, policy_of(policy), statuses); });
}

int edhs_truncate(uint8_t* truncated, const uint8_t signature[64], int scheme, unsigned bits,
                  unsigned flags) noexcept {
    using namespace edhs;
    if (truncated == nullptr) return fail(EDHS_ERROR, "the output is a null pointer");
    return catching([&] {
        const Bytes bytes =
            edhs::truncate(scheme_of(scheme), view(signature, 64, "the signature"), bits, fold_of(flags));
        std::copy(bytes.begin(), bytes.end(), truncated);
        return EDHS_OK;
    });
}

int edhs_untruncate(uint8_t whole[64], const edhs_signed* item, int policy, unsigned max_bits,
                    unsigned flags) noexcept {
    using namespace edhs;
    Recovery recovery;
    const int status = catching([&] {
        const BatchEntry entry = entry_of(item);
        recovery = untruncate(entry.key, entry.signature, entry.message,
                              {.max_bits = max_bits,
                               .fold = fold_of(flags),
                               .domain = entry.domain,
                               .policy = policy_of(policy)});
        return status_of(recovery.verdict);
    });
    if (whole != nullptr) std::copy(recovery.signature.begin(), recovery.signature.end(), whole);
    return status;
}

const char* edhs_last_reason() noexcept { return edhs::last_reason; }
