#include "bench/p256_inputs.hpp"

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "bench/checked_calls.hpp"
#include "hash/sha2.hpp"
#include "scalar/invert.hpp"
#include "scalar/p256_scalar.hpp"
#include "system/libcrypto.hpp"

namespace edhs::bench {
namespace {

/// scalar·G in SEC 1's uncompressed form, by libcrypto.
Bytes p256_base_multiple(const EC_GROUP* group, const U256& scalar) {
    Bytes bytes(65);
    scalar.store(bytes.data());
    const auto number = owned(BN_lebin2bn(bytes.data(), 32, nullptr), BN_free);
    const auto point = owned(EC_POINT_new(group), EC_POINT_free);
    require_libcrypto(EC_POINT_mul(group, point.get(), number.get(), nullptr, nullptr, nullptr) == 1 &&
                          EC_POINT_point2oct(group, point.get(), POINT_CONVERSION_UNCOMPRESSED, bytes.data(),
                                             65, nullptr) == 65,
                      "compute on P-256");
    return bytes;
}

}  // namespace

// libcrypto's signer draws its own nonces, so it cannot be used. These keys are no secret.
std::vector<SignedP256> p256_inputs(std::size_t count, std::size_t keys) {
    using p256::kOrder;
    const auto group = owned(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free);
    const std::vector<U256> numbers = seeded_numbers(2 * count, kOrder);
    std::vector<SignedP256> inputs;
    for (std::size_t i = 0; i < count; ++i) {
        const U256 &secret = numbers[2 * (i % keys)], &nonce = numbers[2 * i + 1];
        const Bytes message = seeded_bytes(64, i), commitment = p256_base_multiple(group.get(), nonce);
        U256 s = product_modulo(p256::load_big_endian(&commitment[1]), secret, kOrder);
        if (s.add(p256::load_big_endian(Sha256::of(message).data()))) s.subtract(kOrder);
        s = product_modulo(s, invert_vartime(nonce, kOrder), kOrder);
        Bytes signature(commitment.begin() + 1, commitment.end());
        p256::store_big_endian(s.bit_length() == 256 ? kOrder - s : s, &signature[32]);
        inputs.push_back({{Scheme::p256, p256_base_multiple(group.get(), secret)}, message, signature});
    }
    return inputs;
}

}  // namespace edhs::bench
