#pragma once

namespace edhs {

/// Initialises libsodium, once. Call it before anything else of that library's; throws `Error` on failure.
void require_sodium();

}  // namespace edhs
