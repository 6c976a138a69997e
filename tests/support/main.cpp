#define CATCH_CONFIG_RUNNER
#include "base/random.hpp"
#include "support/catch.hpp"

int main(int argc, char** argv) {
    edhs::require_sodium();
    return Catch::Session().run(argc, argv);
}
