#include <openssl/evp.h>

#include "bench/inputs.hpp"
#include "bench/row.hpp"
#include "edhs/verify.hpp"
#include "system/libcrypto.hpp"

namespace edhs::bench {
namespace {

struct SignedEd448 {
    Bytes key, message, signature;
};

SignedEd448 signed_by(EVP_PKEY* secret, const Bytes& message) {
    SignedEd448 input{Bytes(57), message, Bytes(114)};
    std::size_t key_size = input.key.size(), size = input.signature.size();
    const auto signer = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    require_libcrypto(
        EVP_PKEY_get_raw_public_key(secret, input.key.data(), &key_size) == 1 &&
            EVP_DigestSignInit(signer.get(), nullptr, nullptr, nullptr, secret) == 1 &&
            EVP_DigestSign(signer.get(), input.signature.data(), &size, message.data(), message.size()) == 1,
        "sign with Ed448");
    return input;
}

// libcrypto makes the signatures. Loading a key costs it as much again, so each is loaded once and signs
// several messages.
Workload ed448_workload() {
    constexpr std::size_t kPerKey = 16;
    std::vector<SignedEd448> inputs;
    while (inputs.size() < kInputCount) {
        const Bytes seed = seeded_bytes(57, inputs.size());
        const auto secret = owned(
            EVP_PKEY_new_raw_private_key(EVP_PKEY_ED448, nullptr, seed.data(), seed.size()), EVP_PKEY_free);
        for (std::size_t i = 0; i < kPerKey; ++i) {
            inputs.push_back(signed_by(secret.get(), seeded_bytes(64, kInputCount + inputs.size())));
        }
    }
    const auto call = [inputs](std::size_t i) {
        return verify({Scheme::ed448, inputs[i].key}, inputs[i].signature, inputs[i].message) ==
               Verdict::valid;
    };
    return {call, kInputCount};
}

}  // namespace

void add_ed448_rows(Rows& rows) { rows.push_back({"verify/ed448/auto", ed448_workload}); }

}  // namespace edhs::bench
