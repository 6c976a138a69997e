// The text of --help. CLI11 is not asked for it, since from 2.5 on it runs the examples together as prose and
// drops the word "Usage".
#pragma once

#include "cli/command.hpp"

namespace edhs::cli {

std::string command_help(const Usage& usage);

/// The help of the program ("") or of a group of commands ("key").
std::string group_help(const std::string& group, const std::vector<Usage>& usages);

}  // namespace edhs::cli
