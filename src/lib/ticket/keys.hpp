// A keyring, as those need it who must try each key on a truncated signature.
#pragma once

#include "trust/rule.hpp"

namespace edhs::ticket {

inline std::vector<const TrustedKey*> distinct_keys(const TrustRule& rule) {
    std::vector<const TrustedKey*> keys;
    for (const Scheme scheme : rule.schemes()) {
        for (const TrustedKey* key : rule.candidates(scheme).nameless) keys.push_back(key);
    }
    return keys;
}

}  // namespace edhs::ticket
