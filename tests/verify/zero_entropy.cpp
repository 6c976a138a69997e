#include "zero_entropy.hpp"

#include <dlfcn.h>

#include <cstring>

namespace {
bool entropy_is_zero = false;
}

edhs::test::ZeroEntropy::ZeroEntropy() { entropy_is_zero = true; }
edhs::test::ZeroEntropy::~ZeroEntropy() { entropy_is_zero = false; }

// The linker takes this in place of the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int getentropy(void* bytes, std::size_t size) {
    static const auto original = reinterpret_cast<decltype(&getentropy)>(dlsym(RTLD_NEXT, "getentropy"));
    if (!entropy_is_zero) return original(bytes, size);
    std::memset(bytes, 0, size);
    return 0;
}
