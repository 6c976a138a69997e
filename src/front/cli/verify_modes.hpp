// The four things that `edhs verify` checks, each in a file of its own.
#pragma once

#include "cli/verify_arguments.hpp"
#include "cli/verify_report.hpp"

namespace edhs::cli {

struct VerifyMode {
    /// Settles what each FILE is, before any key is read. Throws for bad usage.
    void (*settle)(VerifyArguments& arguments);
    void (*run)(const VerifyArguments& arguments, SignatureChecker& checker, VerifyReport& report);
};

extern const VerifyMode kVerifyFiles, kVerifyEmbedded, kVerifyChecksums, kVerifyFolder;

}  // namespace edhs::cli
