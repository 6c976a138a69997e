#include "base/random.hpp"

#include <unistd.h>
#ifdef __APPLE__
#include <sys/random.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "edhs/error.hpp"

namespace edhs {

void fill_random(std::span<std::uint8_t> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += kRandomBytesPerCall) {
        if (getentropy(&bytes[at], std::min(kRandomBytesPerCall, bytes.size() - at)) != 0) {
            throw Error(ErrorKind::internal,
                        std::string("the system gave no random bytes: ") + std::strerror(errno));
        }
    }
}

}  // namespace edhs
