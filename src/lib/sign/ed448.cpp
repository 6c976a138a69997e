#include <openssl/evp.h>

#include "sign/declassify.hpp"
#include "sign/schemes.hpp"
#include "sign/wiped.hpp"
#include "system/libcrypto.hpp"

namespace edhs {
namespace {

/// libcrypto takes the message whole, and reads it twice; so it gets a copy that nothing else can change.
constexpr std::size_t kLongestEd448Message = 256 << 20;

auto ed448_key(ByteView seed) {
    return owned(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED448, nullptr, seed.data(), seed.size()),
                 EVP_PKEY_free, "load an Ed448 key");
}

Bytes whole_message(Message message) {
    Bytes bytes;
    message.feed([&](ByteView piece) {
        if (piece.size() > kLongestEd448Message - bytes.size()) {
            throw Error(ErrorKind::limit,
                        "the message is too long: the limit for signing with Ed448 is 256 MiB",
                        "use an Ed25519 key, or sign a list of checksums");
        }
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    });
    return bytes;
}

}  // namespace

PublicKey derive_ed448(ByteView seed) {
    const StackWiper wiper;
    std::array<std::uint8_t, 57> bytes;
    std::size_t size = bytes.size();
    require_libcrypto(EVP_PKEY_get_raw_public_key(ed448_key(seed).get(), bytes.data(), &size) == 1,
                      "derive an Ed448 key");
    return {Scheme::ed448, declassify(bytes)};
}

Bytes sign_ed448(const SecretKey& key, Message message, const Domain& domain) {
    // Older versions ignore these parameters, and would sign as if there were none.
    const bool plain = domain.variant != Variant::ph && domain.context.empty();
    if (!plain && OpenSSL_version_num() < 0x30200000) {
        throw Error(ErrorKind::unsupported,
                    std::string("the installed libcrypto, ") + OpenSSL_version(OPENSSL_VERSION_STRING) +
                        ", cannot sign Ed448 with a context or a prehash",
                    "that needs OpenSSL 3.2 or later; edhs verifies such signatures with any version");
    }
    std::string instance = domain.variant == Variant::ph ? "Ed448ph" : "Ed448";
    std::string context(domain.context.begin(), domain.context.end());
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_utf8_string("instance", instance.data(), instance.size()),
        OSSL_PARAM_construct_octet_string("context-string", context.data(), context.size()),
        OSSL_PARAM_construct_end()};

    const Bytes bytes = whole_message(message);
    const StackWiper wiper;
    const auto secret = ed448_key(key.seed());
    const auto signer = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    Bytes signature(signature_size(Scheme::ed448));
    std::size_t size = signature.size();
    require_libcrypto(
        EVP_DigestSignInit_ex(signer.get(), nullptr, nullptr, nullptr, nullptr, secret.get(),
                              plain ? nullptr : parameters) == 1 &&
            EVP_DigestSign(signer.get(), signature.data(), &size, bytes.data(), bytes.size()) == 1,
        "sign with Ed448");
    declassify(signature);
    return signature;
}

}  // namespace edhs
