// A gate without a database is how the front ends unpack under a keyring, so that a JWK Set's rules hold.
#pragma once

#include "edhs/gate.hpp"

namespace edhs {

/// What `search` leaves at its default is no rule, so that a JWK Set may bring it. Nor is its depth.
inline GateOptions options_for_unpacking(const UntruncateOptions& search) {
    GateOptions options{
        .default_max_bits = search.max_bits, .threads = search.threads, .progress = search.progress};
    if (search.table != nullptr) options.table = *search.table;
    if (search.fold) options.rules.fold = true;
    if (search.policy != Policy::standard) options.rules.policy = search.policy;
    if (search.domain.variant != Variant::pure || !search.domain.context.empty()) {
        options.rules.variant = search.domain.variant;
        options.rules.context.emplace(search.domain.context.begin(), search.domain.context.end());
    }
    return options;
}

}  // namespace edhs
