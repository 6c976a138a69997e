#pragma once

#include "edhs/checksums.hpp"
#include "trust/beside.hpp"

namespace edhs {

/// `read_signed_checksums` for the list at `path`, by the signature beside it, whose path it may store.
[[nodiscard]] SignedChecksums read_checksums_beside(const SignatureChecker& checker, const std::string& path,
                                                    const Suffixes& suffixes,
                                                    std::string* signature_path = nullptr);

}  // namespace edhs
