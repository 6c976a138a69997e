// `edhs verify FILE...`: each file against the signature that lies beside it.
#pragma once

#include "cli/verify_report.hpp"

namespace edhs::cli {

/// The signature of FILE is FILE and the first of `suffixes` that exists, or a later one if that is someone
/// else's. A file that served as a signature, and has none of its own, is passed over.
void verify_beside(const Texts& files, const Texts& suffixes, SignatureChecker& checker,
                   VerifyReport& report);

}  // namespace edhs::cli
