// A keyring, as those need it who must try each key on a truncated signature.
#pragma once

#include "edhs/keyring.hpp"
#include "edhs/truncate.hpp"

namespace edhs::ticket {

/// The keys that take bare signatures. Throws `Error` if there is none, or none has a use for an option.
inline Keyring bare_keys(Keyring keys, const UntruncateOptions& options, bool format_named) {
    if (keys.empty())
        throw Error(ErrorKind::bad_argument, "no public key was given").with(Remedy::give_public_key);
    keys.keep_bare(format_named);
    check_options(keys.leading_scheme(), {options.domain, options.policy});
    return keys;
}

/// The first entry of each public key.
inline std::vector<const TrustedKey*> distinct_keys(const Keyring& ring) {
    std::vector<const TrustedKey*> keys;
    for (const TrustedKey& key : ring.keys()) {
        if (ring.find(key.public_key).front() == &key) keys.push_back(&key);
    }
    return keys;
}

}  // namespace edhs::ticket
