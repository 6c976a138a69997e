#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "base/hash.hpp"
#include "base/libcrypto.hpp"
#include "bench/checked_calls.hpp"
#include "edhs/backend.hpp"
#include "scalar/invert.hpp"
#include "scalar/p256_scalar.hpp"
#include "truncate/untruncate.hpp"

namespace edhs::bench {
namespace {

struct Truncated {
    PublicKey key;
    Bytes message;
    Bytes signature;
    Bytes wire;  // All 64 bytes, with the dropped bits cleared, so that any depth can be timed.
};

Truncated with_bits_dropped(const PublicKey& key, ByteView message, ByteView signature, unsigned bits) {
    Bytes wire = truncate(key.scheme(), signature, 0);
    KnownBits(U256::load(&wire[32]), 256 - bits).value().store(&wire[32]);
    return {key, {message.begin(), message.end()}, {signature.begin(), signature.end()}, wire};
}

std::vector<Truncated> truncated_ed25519(unsigned bits) {
    std::vector<Truncated> cases;
    for (const Signed& input : shared_inputs()) {
        cases.push_back(
            with_bits_dropped({Scheme::ed25519, input.key}, input.message, input.signature, bits));
    }
    return cases;
}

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

/// libcrypto's signer draws its own nonces, and these must be the same in every run. Their keys are no
/// secret.
std::vector<Truncated> truncated_p256(unsigned bits, std::size_t count) {
    using p256::kOrder;
    const auto group = owned(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free);
    const std::vector<U256> numbers = seeded_numbers(2 * count, kOrder);
    std::vector<Truncated> cases;
    for (std::size_t i = 0; i < count; ++i) {
        const U256 &secret = numbers[2 * i], &nonce = numbers[2 * i + 1];
        const Bytes message = seeded_bytes(64, i), commitment = p256_base_multiple(group.get(), nonce);
        const U256 inverse = invert_vartime(nonce, kOrder);
        U256 s = product_modulo(p256::load_big_endian(&commitment[1]), secret, kOrder);
        if (s.add(p256::load_big_endian(Sha256::of(message).data()))) s.subtract(kOrder);
        s = product_modulo(s, inverse, kOrder);
        Bytes signature(commitment.begin() + 1, commitment.end());
        p256::store_big_endian(s.bit_length() == 256 ? kOrder - s : s, &signature[32]);
        const PublicKey key(Scheme::p256, p256_base_multiple(group.get(), secret));
        cases.push_back(with_bits_dropped(key, message, signature, bits));
    }
    return cases;
}

/// The invalid calls take the next case's message.
Workload searches(Scheme scheme, unsigned bits, bool valid, ed25519::Stepping stepping) {
    const bool over_a_millisecond = bits > (active_backend() == Backend::ifma ? 28 : 24);
    const std::size_t p256_count = over_a_millisecond ? 64 : kInputCount;
    auto cases = scheme == Scheme::p256 ? truncated_p256(bits, p256_count) : truncated_ed25519(bits);
    const std::size_t count = cases.size();
    auto call = [=, cases = std::move(cases)](std::size_t i) {
        const Bytes& message = cases[valid ? i : (i + 1) % count].message;
        const Recovery recovery = untruncate(cases[i].key, cases[i].wire, message, {.bits = bits}, stepping);
        return valid ? recovery.verdict == Verdict::valid &&
                           std::ranges::equal(recovery.signature, cases[i].signature)
                     : recovery.verdict == Verdict::mismatch;
    };
    return {.call = std::move(call), .calls = count, .uneven = valid};
}

}  // namespace

void add_truncation_rows(Rows& rows) {
    const auto add = [&](Scheme scheme, unsigned bits, const std::string& variant,
                         ed25519::Stepping stepping = ed25519::Stepping::affine) {
        rows.push_back(
            {"untruncate/" + std::string(name(scheme)) + "/" + std::to_string(bits) + "/" + variant,
             [=] { return searches(scheme, bits, variant == "valid", stepping); }});
    };
    for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {
        for (const unsigned bits : {8U, 16U, 24U, 28U, 32U}) {
            add(scheme, bits, "valid");
            add(scheme, bits, "invalid");
        }
        if (scheme == Scheme::ed25519) add(scheme, 32, "montgomery", ed25519::Stepping::x_only);
    }
}

}  // namespace edhs::bench
