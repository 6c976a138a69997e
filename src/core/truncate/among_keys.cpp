#include "truncate/untruncate.hpp"
#include "verify/policy.hpp"

namespace edhs {

bool has_large_order(const PublicKey& key) {
    if (key.scheme() != Scheme::ed25519) return false;
    const U256 encoding = U256::load(key.bytes().data());
    return ed25519::check_encodings(Policy::standard, encoding, encoding) == Verdict::valid;
}

KeyedRecovery untruncate_among(std::span<const PublicKey* const> keys, ByteView truncated,
                               const std::function<Message()>& message, UntruncateOptions options) {
    const SearchTable shared_table;
    if (options.table == nullptr) options.table = &shared_table;
    const bool fold = options.fold;
    KeyedRecovery answer;
    const auto is_open = [&] { return answer.verdict != Verdict::valid; };
    const auto settle = [&](std::size_t key, Strategy strategy) {
        options.fold = fold && keys[key]->scheme() == Scheme::ed25519;
        const std::optional<Recovery> recovery =
            untruncate(*keys[key], truncated, message(), options, strategy);
        if (recovery && (recovery->verdict == Verdict::valid || keys.size() == 1)) answer = {*recovery, key};
        return recovery.has_value();
    };
    // The walks try a whole run of keys of large order, before any of those is searched exhaustively.
    const auto may_wait = [&](std::size_t key) { return keys.size() > 1 && has_large_order(*keys[key]); };
    for (std::size_t key = 0; key < keys.size() && is_open(); ++key) {
        std::vector<std::size_t> unsettled;
        for (; key < keys.size() && is_open() && may_wait(key); ++key) {
            if (!settle(key, Strategy::quick)) unsettled.push_back(key);
        }
        for (const std::size_t earlier : unsettled) {
            if (is_open()) settle(earlier, Strategy::exhaustive);
        }
        if (key < keys.size() && is_open()) settle(key, Strategy::whole);
    }
    return answer;
}

}  // namespace edhs
