#include "gate/serve.hpp"

int main(int argc, char** argv) {
    using namespace edhs::cli;
    return run_program(argc, argv, [](Words words) { return run_alone(*edhs::gate::make_serve(), words); });
}
