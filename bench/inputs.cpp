#include "bench/inputs.hpp"

#include <sodium.h>

#include "system/sodium.hpp"

namespace edhs::bench {

Bytes seeded_bytes(std::size_t size, std::uint64_t stream) {
    require_sodium();
    std::array<std::uint8_t, randombytes_SEEDBYTES> seed{};
    std::memcpy(seed.data(), &stream, sizeof stream);
    Bytes bytes(size);
    randombytes_buf_deterministic(bytes.data(), size, seed.data());
    return bytes;
}

std::vector<Signed> signed_inputs(std::size_t count, std::size_t keys) {
    const Bytes seeds = seeded_bytes(32 * keys, 1);
    const Bytes messages = seeded_bytes(64 * count, 2);
    std::vector<Signed> inputs(count);
    for (std::size_t k = 0; k < keys; ++k) {
        Signed input{};
        std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> pair{};
        std::copy_n(&seeds[32 * k], 32, input.seed.begin());
        crypto_sign_seed_keypair(input.key.data(), pair.data(), input.seed.data());
        for (std::size_t i = k; i < count; i += keys) {
            std::copy_n(&messages[64 * i], 64, input.message.begin());
            crypto_sign_detached(input.signature.data(), nullptr, input.message.data(), 64, pair.data());
            inputs[i] = input;
        }
    }
    return inputs;
}

const std::vector<Signed>& shared_inputs() {
    static const std::vector<Signed> inputs = signed_inputs(kInputCount, kInputCount);
    return inputs;
}

const std::vector<Signed>& one_key_inputs() {
    static const std::vector<Signed> inputs = signed_inputs(kInputCount, 1);
    return inputs;
}

}  // namespace edhs::bench
