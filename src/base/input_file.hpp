#pragma once

#include "edhs/files.hpp"  // IWYU pragma: export

namespace edhs {

inline Error system_failure(std::string_view action, std::string_view name, std::string hint = {}) {
    return system_failure(action == "write" ? ErrorKind::write : ErrorKind::read, action, name,
                          std::move(hint));
}

}  // namespace edhs
