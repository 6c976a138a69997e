// A batch verifier in the middle of a stream.
#pragma once

#include "verify/batch_claims.hpp"

namespace edhs::test {

/// The verdicts of a stream that has so far seen one bad signature in `one_in`, and prepares no keys.
inline std::vector<Verdict> verify_primed(std::span<const BatchEntry> entries, Policy policy,
                                          std::size_t one_in) {
    BatchVerifier::State state{{policy}, {0, true}};
    state.history.note(100, 100 * one_in);
    return verify_entries(entries, state);
}

}  // namespace edhs::test
