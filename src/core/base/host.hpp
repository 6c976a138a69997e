// What the core would like from an operating system, and can do without. The linker chooses: the library has
// system/host.cpp, and the core on its own has standalone/host.cpp.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace edhs {

/// Calls `work(0)` on this thread, and meanwhile `work(1)` to `work(count − 1)` on as many other threads as
/// can be had, which may be none. `work` must not throw.
void run_on_threads(unsigned count, const std::function<void(unsigned thread)>& work);

/// Memory for a large table, aligned for a cache line and not cleared; null if there is none.
std::shared_ptr<void> allocate_pages(std::size_t bytes);

}  // namespace edhs
