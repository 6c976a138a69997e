#pragma once

#include <functional>

#include "list/record.hpp"

namespace edhs::list {

/// Calls `use` for each record of a list, which must name its key. The first malformed record is an `Error`
/// that names its line, and so is a list without records.
void read_list(
    const ListInput& input,
    const std::function<void(std::uint64_t line, const Record&, const RecordSignature&, const Fields&)>& use);

}  // namespace edhs::list
