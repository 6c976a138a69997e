// The batch calls that take something other than whole signatures under plain keys, for holding against
// `verify`.
#pragma once

#include <map>

#include "support/edge_cases.hpp"

namespace edhs::test {

/// `verify_prepared_batch`, with each distinct key prepared once.
inline std::vector<Verdict> verify_all_prepared(std::span<const Signed> inputs, Policy policy) {
    std::map<Bytes32, PreparedKey> keys;
    std::vector<PreparedEntry> entries;
    entries.reserve(inputs.size());
    for (const Signed& input : inputs) {
        const PreparedKey& key =
            keys.try_emplace(input.key, PublicKey{Scheme::ed25519, input.key}).first->second;
        entries.push_back({&key, input.signature, input.message});
    }
    return verify_prepared_batch(entries, policy);
}

/// The entries with `bits` dropped, a multiple of 8.
inline std::vector<BatchEntry> shortened(std::span<const Signed> inputs, unsigned bits) {
    std::vector<BatchEntry> entries;
    entries.reserve(inputs.size());
    for (const Signed& input : inputs) {
        entries.emplace_back(input.entry()).signature = ByteView(input.signature).first(64 - bits / 8);
    }
    return entries;
}

}  // namespace edhs::test
