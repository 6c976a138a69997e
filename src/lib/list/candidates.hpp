// The keys to try on a record that names none.
#pragma once

#include "trust/rule.hpp"

namespace edhs::list {

/// A keyring's distinct keys of one scheme. Records tend to come in runs under one key, so the one that
/// signed last is tried first.
class Candidates {
public:
    Candidates(const TrustRule* rule, Scheme scheme) {
        if (rule == nullptr) return;
        for (const TrustedKey* key : rule->candidates(scheme).nameless) keys_.push_back(&key->public_key);
    }

    [[nodiscard]] std::size_t size() const { return keys_.size(); }
    /// Counts on from the last key to the first.
    [[nodiscard]] const PublicKey& operator[](std::size_t index) const {
        return *keys_[index % keys_.size()];
    }

    [[nodiscard]] std::size_t favourite() const { return favourite_; }
    void favour(std::size_t index) { favourite_ = index % keys_.size(); }

private:
    std::vector<const PublicKey*> keys_;
    std::size_t favourite_ = 0;
};

}  // namespace edhs::list
