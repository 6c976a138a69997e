// Cases that need what a machine may lack. Such a case has the tag [may-skip], which makes it a ctest test of
// its own, so that it is counted as skipped. A case that skips without the tag fails.
#pragma once

#include <string>

namespace edhs::test {

/// Ends the case. Unless a check fails, the program exits with the status that ctest takes for a skip.
[[noreturn]] void skip(const std::string& reason);

}  // namespace edhs::test
