// Ownership and errors for calls into OpenSSL's libcrypto.
#pragma once

#include <openssl/err.h>

#include <memory>
#include <string>

#include "edhs/error.hpp"

namespace edhs {

/// Throws an `Error` that says what libcrypto could not do, and why, unless `succeeded`.
inline void require_libcrypto(bool succeeded, const char* action) {
    if (succeeded) return;
    const char* reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    throw Error(ErrorKind::malformed, std::string("libcrypto could not ") + action + ": " +
                                          (reason != nullptr ? reason : "no reason given"));
}

/// Owns `object`, which a call has just returned; null is that call's failure to do `action`.
template <class Object>
auto owned(Object* object, void (*free)(Object*), const char* action = "allocate memory") {
    require_libcrypto(object != nullptr, action);
    return std::unique_ptr<Object, void (*)(Object*)>(object, free);
}

}  // namespace edhs
