#include "system/sodium.hpp"

#include <sodium/core.h>

#include "edhs/error.hpp"

namespace edhs {

void require_sodium() {
    static const bool ready = sodium_init() >= 0;
    if (!ready) throw Error(ErrorKind::internal, "libsodium could not be initialised");
}

}  // namespace edhs
