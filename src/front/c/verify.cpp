#include <exception>

#include "base/domain.hpp"
#include "c/arguments.hpp"

struct edhs_prepared_key {
    edhs::PreparedKey key;
};

struct edhs_verifier {
    edhs::Verifier verifier;
    std::exception_ptr failure{};  ///< Of an update.
};

namespace edhs::capi {
namespace {

/// Throws where a batch would for this entry.
template <class Entry>
Entry checked(const Entry& entry, Scheme scheme) {
    check_signature_size(scheme, entry.signature);
    check_domain(scheme, entry.domain);
    return entry;
}

int verify_items(const edhs_signed* items, int policy, Results results) noexcept {
    const auto convert = [&](std::size_t i) {
        const BatchEntry entry = entry_of(&items[i]);
        return checked(entry, entry.key.scheme());
    };
    return results.fill(items, convert, [&](const auto& entries) {
        return verify_batch(entries, {.policy = policy_of(policy)});
    });
}

PreparedEntry prepared_entry(const edhs_prepared_key* prepared, const edhs_signed* item) {
    const PreparedKey& key = required(prepared, "the prepared key").key;
    const edhs_signed& given = required(item, "the item");
    if (given.public_key_size != 0 && key_of(given) != key.key())
        throw Error(ErrorKind::bad_argument, "the item names another key than the prepared one");
    return checked(PreparedEntry{&key, signature_of(given), message_of(given), domain_of(given)},
                   key.key().scheme());
}

}  // namespace
}  // namespace edhs::capi

using namespace edhs;
using namespace edhs::capi;

int edhs_verify(const edhs_signed* item, int policy) noexcept {
    return catching([&] {
        const BatchEntry entry = entry_of(item);
        return status_of(verify(entry.key, entry.signature, entry.message,
                                verify_options(entry.key.scheme(), entry.domain, policy)));
    });
}

int edhs_verify_batch(const edhs_signed* items, size_t count, int policy, int* statuses) noexcept {
    return verify_items(items, policy, {count, statuses, nullptr});
}

int edhs_verify_each(const edhs_signed* items, size_t count, int policy, edhs_result* results) noexcept {
    return verify_items(items, policy, {count, nullptr, results});
}

int edhs_prepared_key_new(edhs_prepared_key** key, const edhs_signed* item) noexcept {
    return create(key, [&] { return edhs_prepared_key{PreparedKey(key_of(required(item, "the item")))}; });
}

void edhs_prepared_key_free(edhs_prepared_key* key) noexcept { delete key; }

int edhs_verify_prepared(const edhs_prepared_key* key, const edhs_signed* item, int policy) noexcept {
    return catching([&] {
        const PreparedEntry entry = prepared_entry(key, item);
        return status_of(entry.key->verify(entry.signature, entry.message,
                                           verify_options(entry.key->key().scheme(), entry.domain, policy)));
    });
}

int edhs_verify_prepared_each(const edhs_prepared_key* const* keys, const edhs_signed* items, size_t count,
                              int policy, edhs_result* results) noexcept {
    const auto convert = [&](std::size_t i) {
        return prepared_entry(keys == nullptr ? nullptr : keys[i], &items[i]);
    };
    return Results(count, nullptr, results).fill(items, convert, [&](const auto& entries) {
        return verify_prepared_batch(entries, policy_of(policy));
    });
}

int edhs_verifier_new(edhs_verifier** verifier, const edhs_signed* item, int policy) noexcept {
    return create(verifier, [&] {
        const BatchEntry entry = entry_of(item);
        edhs_verifier made{
            Verifier(entry.key, entry.signature, verify_options(entry.key.scheme(), entry.domain, policy))};
        made.verifier.update(entry.message);
        return made;
    });
}

void edhs_verifier_update(edhs_verifier* verifier, const uint8_t* piece, size_t size) noexcept {
    if (verifier == nullptr) return;
    try {
        verifier->verifier.update(view(piece, size, "a piece of the message"));
    } catch (...) {
        verifier->failure = std::current_exception();
    }
}

int edhs_verifier_finish(edhs_verifier* verifier) noexcept {
    return catching([&] {
        if (required(verifier, "the verifier").failure) std::rethrow_exception(verifier->failure);
        return status_of(verifier->verifier.finish());
    });
}

void edhs_verifier_free(edhs_verifier* verifier) noexcept { delete verifier; }
