#include "verify/batch_state.hpp"

namespace edhs {

std::vector<Recovery> BatchVerifier::untruncate(std::span<const BatchEntry> entries,
                                                const UntruncateOptions& options) {
    if (options.policy != state_->options.policy) {
        throw Error(ErrorKind::bad_argument, "the options name another policy than the batch verifier has");
    }
    std::vector<Recovery> recoveries;
    recoveries.reserve(entries.size());
    UntruncateOptions own = options;
    for (const BatchEntry& entry : entries) {
        own.domain = entry.domain;
        recoveries.push_back(edhs::untruncate(entry.key, entry.signature, entry.message, own));
    }
    return recoveries;
}

std::vector<Recovery> untruncate_batch(std::span<const BatchEntry> entries,
                                       const UntruncateOptions& options) {
    return BatchVerifier({options.policy}).untruncate(entries, options);
}

}  // namespace edhs
