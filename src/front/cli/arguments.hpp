// Reads a command's words into the targets that it described.
#pragma once

#include "cli/command.hpp"
#include "edhs/error.hpp"

namespace edhs::cli {

/// Throws `Error` for a word that `usage` does not provide for, and for a required one that is missing.
void store_arguments(const Usage& usage, Words words);

/// An `Error` whose hint is the help of `call`, such as "edhs key".
Error usage_error(const std::string& cause, const std::string& call);

/// The `usage_error` for an option that `call` does not take here.
Error unknown_option(std::string_view name, const std::string& call);

}  // namespace edhs::cli
