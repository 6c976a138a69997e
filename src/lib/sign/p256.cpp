#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include <algorithm>

#include "sign/declassify.hpp"
#include "sign/schemes.hpp"
#include "sign/wiped.hpp"
#include "system/libcrypto.hpp"
#include "system/secret_hash.hpp"

namespace edhs {
namespace {

const EC_GROUP* p256_group() {
    // Kept for the life of the process, since another thread may still sign while it ends.
    static const EC_GROUP* const group =
        owned(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free).release();
    return group;
}

auto secret_number() {
    auto number = owned(BN_secure_new(), BN_clear_free);
    BN_set_flags(number.get(), BN_FLG_CONSTTIME);
    return number;
}

PublicKey encode_p256_point(const EC_GROUP* group, const EC_POINT* point) {
    std::array<std::uint8_t, 65> bytes;
    require_libcrypto(EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, bytes.data(),
                                         bytes.size(), nullptr) == bytes.size(),
                      "encode a P-256 key");
    return {Scheme::p256, declassify(bytes)};
}

/// libcrypto's own comparison stops at the first word that differs.
void check_p256_scalar(const EC_GROUP* group, ByteView seed) {
    const Secret scalar(seed.rbegin(), seed.rend());
    std::array<std::uint8_t, 32> order;
    BN_bn2lebinpad(EC_GROUP_get0_order(group), order.data(), 32);
    if (declassified(sodium_is_zero(scalar.data(), 32)) != 0 ||
        declassified(sodium_compare(scalar.data(), order.data(), 32)) >= 0) {
        throw Error(ErrorKind::malformed, "the secret P-256 key is zero, or not below the group's order");
    }
}

auto p256_key(ByteView seed) {
    Wiped<32> little_endian;
    std::ranges::reverse_copy(seed, little_endian.begin());
    char curve[] = SN_X9_62_prime256v1;
    OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, curve, 0),
        OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY, little_endian.data(), little_endian.size()),
        OSSL_PARAM_construct_end()};
    const auto context = owned(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr), EVP_PKEY_CTX_free);
    EVP_PKEY* key = nullptr;
    if (EVP_PKEY_fromdata_init(context.get()) == 1) {
        EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parameters);
    }
    return owned(key, EVP_PKEY_free, "load a P-256 key");
}

}  // namespace

Secret generate_p256() {
    const EC_GROUP* group = p256_group();
    const auto scalar = secret_number();
    do {
        require_libcrypto(BN_priv_rand_range(scalar.get(), EC_GROUP_get0_order(group)) == 1,
                          "generate a P-256 key");
    } while (BN_is_zero(scalar.get()) != 0);
    Secret seed(32);
    BN_bn2binpad(scalar.get(), seed.data(), 32);
    return seed;
}

PublicKey derive_p256(ByteView seed) {
    const StackWiper wiper;
    const EC_GROUP* group = p256_group();
    const auto scalar = secret_number();
    require_libcrypto(BN_bin2bn(seed.data(), 32, scalar.get()) != nullptr, "load a P-256 key");
    check_p256_scalar(group, seed);
    const auto point = owned(EC_POINT_new(group), EC_POINT_free);
    require_libcrypto(EC_POINT_mul(group, point.get(), scalar.get(), nullptr, nullptr, nullptr) == 1,
                      "derive a P-256 key");
    return encode_p256_point(group, point.get());
}

Bytes sign_p256(const SecretKey& key, Message message) {
    const SecretSha256::Digest digest = SecretSha256::of(message);
    const StackWiper wiper;
    const auto secret = p256_key(key.seed());
    const auto signer = owned(EVP_PKEY_CTX_new(secret.get(), nullptr), EVP_PKEY_CTX_free);
    std::array<std::uint8_t, 72> der;
    std::size_t size = der.size();
    require_libcrypto(EVP_PKEY_sign_init(signer.get()) == 1 &&
                          EVP_PKEY_sign(signer.get(), der.data(), &size, digest.data(), digest.size()) == 1,
                      "sign with P-256");

    const std::uint8_t* start = declassify(der).data();
    const auto pair =
        owned(d2i_ECDSA_SIG(nullptr, &start, static_cast<long>(declassified(size))), ECDSA_SIG_free);
    Bytes signature(64);
    BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), signature.data(), 32);
    // Both s and n − s verify, and some verifiers take only the lower.
    const BIGNUM* s = ECDSA_SIG_get0_s(pair.get());
    const auto negated = owned(BN_new(), BN_free);
    require_libcrypto(BN_sub(negated.get(), EC_GROUP_get0_order(p256_group()), s) == 1, "sign with P-256");
    BN_bn2binpad(BN_cmp(s, negated.get()) < 0 ? s : negated.get(), signature.data() + 32, 32);
    return signature;
}

PublicKey uncompressed(const PublicKey& key) {
    const ByteView bytes = key.bytes();
    if (key.scheme() != Scheme::p256 || bytes.size() == 65) return key;
    const EC_GROUP* group = p256_group();
    const auto point = owned(EC_POINT_new(group), EC_POINT_free);
    if (EC_POINT_oct2point(group, point.get(), bytes.data(), bytes.size(), nullptr) != 1) {
        ERR_clear_error();
        throw Error(ErrorKind::malformed, "the P-256 key is not a curve point");
    }
    return encode_p256_point(group, point.get());
}

}  // namespace edhs
