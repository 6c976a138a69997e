#pragma once

#include <functional>

#include "list/lines.hpp"
#include "list/record.hpp"

namespace edhs::list {

/// Calls `use` for each record of a list, with all the row's members. The first malformed record is an
/// `Error` that names its line, and so is a list without records.
void read_list(const Input& input,
               const std::function<void(std::uint64_t line, const Record&, Members)>& use);

}  // namespace edhs::list
