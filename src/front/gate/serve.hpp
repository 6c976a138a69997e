#pragma once

#include "cli/command.hpp"

namespace edhs::gate {

/// The one command of edhs-gate.
std::unique_ptr<cli::Command> make_serve();

}  // namespace edhs::gate
