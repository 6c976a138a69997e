// The DER structures that are left to libcrypto: certificates, and the encryption of PKCS#8.
#include <openssl/pkcs12.h>
#include <openssl/x509.h>

#include "format/fields.hpp"
#include "format/key_formats.hpp"
#include "system/libcrypto.hpp"

namespace edhs {
namespace {

constexpr int kPbkdf2Iterations = 600'000;
constexpr std::uint64_t kMostIterations = 10'000'000;
constexpr std::uint64_t kMostScryptBlocks = 1 << 23;  // N·r·p. libcrypto itself caps the memory, at 32 MiB.

template <class Object>
auto from_der(Object* (*decode)(Object**, const unsigned char**, long), void (*free)(Object*), ByteView der,
              const char* action) {
    const unsigned char* start = der.data();
    return owned(decode(nullptr, &start, static_cast<long>(der.size())), free, action);
}

template <class Buffer, class Object>
Buffer to_der(int (*encode)(const Object*, unsigned char**), const Object* object) {
    const int size = encode(object, nullptr);
    require_libcrypto(size > 0, "encode the key");
    Buffer der(static_cast<std::size_t>(size));
    unsigned char* start = der.data();
    encode(object, &start);
    return der;
}

template <class Parameters>
auto parameters_of(const X509_ALGOR* algorithm, const ASN1_ITEM* item, void (*free)(Parameters*)) {
    return owned(static_cast<Parameters*>(ASN1_TYPE_unpack_sequence(item, algorithm->parameter)), free,
                 "read how the key is encrypted");
}

std::uint64_t cost_in(const ASN1_INTEGER* number) {
    std::uint64_t value = 0;
    require_libcrypto(ASN1_INTEGER_get_uint64(&value, number) == 1, "read how the key is encrypted");
    return value;
}

void check_encryption_cost(const X509_ALGOR* scheme) {
    if (OBJ_obj2nid(scheme->algorithm) != NID_pbes2) {
        const auto old = parameters_of(scheme, ASN1_ITEM_rptr(PBEPARAM), PBEPARAM_free);
        check_kdf_cost(cost_in(old->iter), kMostIterations, "iterations");
        return;
    }
    const auto pbes2 = parameters_of(scheme, ASN1_ITEM_rptr(PBE2PARAM), PBE2PARAM_free);
    if (OBJ_obj2nid(pbes2->keyfunc->algorithm) != NID_id_scrypt) {
        const auto pbkdf2 = parameters_of(pbes2->keyfunc, ASN1_ITEM_rptr(PBKDF2PARAM), PBKDF2PARAM_free);
        check_kdf_cost(cost_in(pbkdf2->iter), kMostIterations, "PBKDF2 iterations");
        return;
    }
    const auto scrypt = parameters_of(pbes2->keyfunc, ASN1_ITEM_rptr(SCRYPT_PARAMS), SCRYPT_PARAMS_free);
    std::uint64_t blocks = 1;
    for (const ASN1_INTEGER* factor :
         {scrypt->costParameter, scrypt->blockSize, scrypt->parallelizationParameter}) {
        if (__builtin_mul_overflow(blocks, cost_in(factor), &blocks)) blocks = UINT64_MAX;
    }
    check_kdf_cost(blocks, kMostScryptBlocks, "scrypt blocks");
}

/// Runs the cipher that `scheme` describes, into locked memory. Empty if the padding is wrong.
Secret run_cipher(const X509_ALGOR* scheme, ByteView passphrase, ByteView input, bool encrypt) {
    const auto cipher = owned(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    require_libcrypto(
        EVP_PBE_CipherInit(scheme->algorithm, passphrase.empty() ? "" : text_of(passphrase).data(),
                           static_cast<int>(passphrase.size()), scheme->parameter, cipher.get(),
                           encrypt ? 1 : 0) == 1,
        "set up the key's cipher");
    Secret output(input.size() + 2 * EVP_MAX_BLOCK_LENGTH);
    int size = 0;
    int last = 0;
    const bool done = EVP_CipherUpdate(cipher.get(), output.data(), &size, input.data(),
                                       static_cast<int>(input.size())) == 1 &&
                      EVP_CipherFinal_ex(cipher.get(), output.data() + size, &last) == 1;
    ERR_clear_error();
    output.resize(done ? static_cast<std::size_t>(size) + static_cast<std::size_t>(last) : 0);
    return output;
}

Time time_in(const ASN1_TIME* time) {
    std::tm fields{};
    require_libcrypto(time != nullptr && ASN1_TIME_to_tm(time, &fields) == 1, "read the certificate's dates");
    return Time(std::chrono::seconds(timegm(&fields)));
}

}  // namespace

Certificate read_certificate(ByteView der) {
    const auto certificate = from_der(d2i_X509, X509_free, der, "read the certificate");
    return {to_der<Bytes>(i2d_X509_PUBKEY, X509_get_X509_PUBKEY(certificate.get())),
            time_in(X509_get0_notBefore(certificate.get())), time_in(X509_get0_notAfter(certificate.get()))};
}

Secret decrypt_pkcs8(ByteView der, const KeyRequest& request) {
    const auto info = from_der(d2i_X509_SIG, X509_SIG_free, der, "read the encrypted key");
    const X509_ALGOR* scheme = nullptr;
    const ASN1_OCTET_STRING* data = nullptr;
    X509_SIG_get0(info.get(), &scheme, &data);
    check_encryption_cost(scheme);
    const ByteView ciphertext(ASN1_STRING_get0_data(data),
                              static_cast<std::size_t>(ASN1_STRING_length(data)));
    Secret plain = run_cipher(scheme, request.passphrase(), ciphertext, false);
    // One wrong passphrase in 256 gives good padding.
    try {
        FieldReader fields(plain, "key");
        fields.take(DerTag::sequence);
        fields.finish();
    } catch (const Error&) {
        throw wrong_passphrase();
    }
    return plain;
}

Secret encrypt_pkcs8(ByteView der, ByteView passphrase) {
    const auto scheme = owned(
        PKCS5_pbe2_set_iv(EVP_aes_256_cbc(), kPbkdf2Iterations, nullptr, 16, nullptr, NID_hmacWithSHA256),
        X509_ALGOR_free, "set up the key's cipher");
    const Secret ciphertext = run_cipher(scheme.get(), passphrase, der, true);
    require_libcrypto(!ciphertext.empty(), "encrypt the key");
    return der_element<Secret>(DerTag::sequence, {to_der<Bytes>(i2d_X509_ALGOR, scheme.get()),
                                                  der_element<Bytes>(DerTag::octet_string, {ciphertext})});
}

}  // namespace edhs
