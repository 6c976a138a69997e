// Secrets that last for one signature, for which a `Secret` would cost more than the signature does.
#pragma once

#include <sodium/utils.h>

#include <array>
#include <cstdint>

namespace edhs {

template <std::size_t Size>
struct Wiped : std::array<std::uint8_t, Size> {
    ~Wiped() { sodium_memzero(this->data(), Size); }
};

/// Wipes what the functions that were called in its scope left on the stack, however that scope ends. The
/// deepest of them is the dynamic linker, which saves the vector registers while an exception is thrown.
struct StackWiper {
    StackWiper() = default;
    StackWiper(const StackWiper&) = delete;
    StackWiper& operator=(const StackWiper&) = delete;
    ~StackWiper() { sodium_stackzero(16384); }
};

}  // namespace edhs
