#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "system/sodium.hpp"

int main(int argc, char** argv) {
    edhs::require_sodium();
    return Catch::Session().run(argc, argv);
}
