// P-256 against OpenSSL.
#pragma once

#include "support/p256_cases.hpp"
#include "support/supported_backends.hpp"

namespace edhs::test::ecdsa {

/// Aborts unless the active back end gives these verdicts.
inline void require_verdicts(std::span<const Case> cases, std::span<const Verdict> expected,
                             std::span<const std::shared_ptr<const p256::KeyTables>> tables = {}) {
    const std::vector<Verdict> verdicts = verdicts_of(cases, tables);
    for (std::size_t i = 0; i < cases.size(); ++i) {
        if (verdicts[i] == expected[i]) continue;
        static_cast<void>(std::fprintf(
            stderr, "%s disagrees with OpenSSL at %zu of %zu, %s tables: %s\n", name(active_backend()).data(),
            i, cases.size(), !tables.empty() && tables[i] ? "with" : "without", cases[i].text().c_str()));
        std::abort();
    }
}

}  // namespace edhs::test::ecdsa
