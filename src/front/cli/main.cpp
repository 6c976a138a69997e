#include "cli/command.hpp"

int main(int argc, char** argv) { return edhs::cli::run_program(argc, argv, edhs::cli::run_named); }
