// Code that handles a secret may branch only on what it has declassified: facts that are public although they
// were computed from it, such as a signature, a checksum's verdict, or where the lines of a key file end.
#pragma once

#include <sodium/utils.h>

#include "edhs/types.hpp"

namespace edhs {

/// Null but in tests/ctime, where it tells valgrind; so that test runs the very code that is shipped.
inline void (*declassify_hook)(const void* memory, std::size_t size) = nullptr;

inline ByteView declassify(ByteView bytes) {
    if (declassify_hook != nullptr) declassify_hook(bytes.data(), bytes.size());
    return bytes;
}

template <class Value>
Value declassified(Value value) {
    if (declassify_hook != nullptr) declassify_hook(&value, sizeof value);
    return value;
}

/// Whether `a` equals `b`, which is all that it reveals.
inline bool same_bytes(ByteView a, ByteView b) {
    return a.size() == b.size() &&
           (a.empty() || declassified(sodium_memcmp(a.data(), b.data(), a.size())) == 0);
}

}  // namespace edhs
