// The text of --help. getopt_long writes none, and the argument libraries that do cost a sixth of a start.
#pragma once

#include "cli/command.hpp"

namespace edhs::cli {

std::string command_help(const Usage& usage);

/// The help of the program ("") or of a group of commands ("key").
std::string group_help(const std::string& group);

}  // namespace edhs::cli
