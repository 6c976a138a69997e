#include "verify/p256.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include "base/hash.hpp"
#include "base/libcrypto.hpp"
#include "scalar/p256_scalar.hpp"

namespace edhs::p256 {
namespace {

/// Null if the bytes are no point of the curve.
std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> import_key(ByteView sec1) {
    const auto context =
        owned(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr), EVP_PKEY_CTX_free, "verify P-256");
    require_libcrypto(EVP_PKEY_fromdata_init(context.get()) == 1, "verify P-256");
    char group[] = "prime256v1";
    Bytes point(sec1.begin(), sec1.end());
    OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, group, 0),
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size()),
        OSSL_PARAM_construct_end(),
    };
    EVP_PKEY* key = nullptr;
    const bool is_hybrid = point.size() == 65 && point[0] != 4;  // libcrypto would take X9.62's third form.
    if (!is_hybrid) EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters);
    return {key, EVP_PKEY_free};
}

Bytes as_der(ByteView signature) {
    const auto pair = owned(ECDSA_SIG_new(), ECDSA_SIG_free);
    auto r = owned(BN_bin2bn(&signature[0], 32, nullptr), BN_free);
    auto s = owned(BN_bin2bn(&signature[32], 32, nullptr), BN_free);
    ECDSA_SIG_set0(pair.get(), r.release(), s.release());  // It fails only for null.
    Bytes der(72);
    std::uint8_t* end = der.data();
    require_libcrypto(i2d_ECDSA_SIG(pair.get(), &end) > 0, "encode a signature");
    der.resize(static_cast<std::size_t>(end - der.data()));
    return der;
}

class VerifierState final : public Verifier::State {
public:
    VerifierState(const PublicKey& key, ByteView signature)
        : key_(key), signature_(signature.begin(), signature.end()) {}

    void update(ByteView piece) override { hash_.update(piece); }

    Verdict finish() override {
        ERR_set_mark();  // An invalid signature leaves nothing in the error queue of the caller's thread.
        const Verdict verdict = judge(hash_.finish());
        ERR_pop_to_mark();
        return verdict;
    }

private:
    [[nodiscard]] Verdict judge(const Sha256::Digest& digest) const {
        if (!is_in_range(load_big_endian(&signature_[0])) || !is_in_range(load_big_endian(&signature_[32]))) {
            return Verdict::scalar_out_of_range;
        }
        const auto key = import_key(key_.bytes());
        if (!key) return Verdict::key_not_on_curve;
        const auto context =
            owned(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr), EVP_PKEY_CTX_free, "verify P-256");
        require_libcrypto(EVP_PKEY_verify_init(context.get()) == 1, "verify P-256");
        const Bytes der = as_der(signature_);
        // A sum at infinity counts as an error there, so anything but 1 is a mismatch.
        const int result =
            EVP_PKEY_verify(context.get(), der.data(), der.size(), digest.data(), digest.size());
        return result == 1 ? Verdict::valid : Verdict::mismatch;
    }

    PublicKey key_;
    Bytes signature_;
    Sha256 hash_;
};

}  // namespace

std::unique_ptr<Verifier::State> make_verifier_state(const PublicKey& key, ByteView signature) {
    return std::make_unique<VerifierState>(key, signature);
}

}  // namespace edhs::p256
