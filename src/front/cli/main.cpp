#include "cli/command.hpp"

int main(int argc, char** argv) {
    using namespace edhs::cli;
    return run_program(argc, argv, [](Words words) { return run_named(all_commands(), words); });
}
