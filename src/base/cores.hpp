#pragma once

namespace edhs {

/// The cores that this process may run on; at least 1.
unsigned available_cores() noexcept;

}  // namespace edhs
