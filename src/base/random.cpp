#include "base/random.hpp"

#include <sodium.h>

#include "edhs/error.hpp"

namespace edhs {

void require_sodium() {
    static const bool ready = sodium_init() >= 0;
    if (!ready) throw Error("libsodium could not be initialised");
}

void fill_random(std::span<std::uint8_t> bytes) {
    require_sodium();
    std::uint8_t seed[randombytes_SEEDBYTES];
    if (bytes.size() <= 4 * sizeof seed) {
        randombytes_buf(bytes.data(), bytes.size());
        return;
    }
    // The kernel is several times slower than stretching a fresh seed of its own with ChaCha20.
    randombytes_buf(seed, sizeof seed);
    randombytes_buf_deterministic(bytes.data(), bytes.size(), seed);
    sodium_memzero(seed, sizeof seed);
}

}  // namespace edhs
