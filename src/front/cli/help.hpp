// The text of --help.
#pragma once

#include "cli/command.hpp"

namespace edhs::cli {

std::string command_help(const Usage& usage);

/// The help of the program ("") or of a group of commands ("key").
std::string group_help(const std::string& group, const std::vector<Usage>& usages);

}  // namespace edhs::cli
