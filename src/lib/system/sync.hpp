#pragma once

#include <unistd.h>

namespace edhs {

/// Waits until what was written to `descriptor` is on the disk. False, with errno set, if that fails.
inline bool sync_to_disk(int descriptor) { return fsync(descriptor) == 0; }

}  // namespace edhs
