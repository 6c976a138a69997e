// How many threads to ask for.
#pragma once

namespace edhs {

/// The cores that this process may keep busy, by its affinity and its cgroup's CPU quota; at least 1.
[[nodiscard]] unsigned available_cores();

/// `wanted`, or fewer if their stacks and heaps would crowd out the work under a limit on address space; at
/// least 1.
[[nodiscard]] unsigned affordable_threads(unsigned wanted) noexcept;

}  // namespace edhs
