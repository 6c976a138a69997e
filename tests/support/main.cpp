#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "support/catch.hpp"
#include "support/skip.hpp"
#include "system/sodium.hpp"

namespace {

constexpr int kSkipped = 77;
bool skipped = false;

}  // namespace

void edhs::test::skip(const std::string& reason) {
    std::cout << "SKIPPED: " << reason << '\n';
    skipped = true;
    SUCCEED(reason);
    throw Catch::TestFailureException();  // Ends the case, and records nothing.
}

int main(int argc, char** argv) {
    edhs::require_sodium();
    if (Catch::Session().run(argc, argv) != 0) return 1;
    return skipped ? kSkipped : 0;
}
