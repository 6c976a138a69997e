// Ed25519 signatures of every awkward kind, made with libsodium alone; and the verdicts of other libraries.
#pragma once

#include <openssl/evp.h>
#include <sodium.h>

#include "edhs/batch.hpp"
#include "edhs/codec.hpp"
#include "support/numbers.hpp"

namespace edhs::test {

inline constexpr Policy kAllPolicies[] = {Policy::standard, Policy::rfc8032, Policy::zip215,
                                          Policy::libsodium, Policy::openssl};

using Bytes32 = std::array<std::uint8_t, 32>;

struct Signed {
    Bytes32 key;
    std::array<std::uint8_t, 64> signature;
    Bytes message;

    [[nodiscard]] BatchEntry entry() const { return {{Scheme::ed25519, key}, signature, message}; }
    [[nodiscard]] Verdict verdict(const VerifyOptions& options = {}) const {
        return verify({Scheme::ed25519, key}, signature, message, options);
    }
    [[nodiscard]] std::string text() const {
        return to_hex(key) + " " + to_hex(signature) + " " + to_hex(message);
    }

    /// Adds to s as an integer, modulo 2^256.
    void add_to_s(const U256& delta) { (U256::load(&signature[32]) + delta).store(&signature[32]); }

    [[nodiscard]] bool libsodium_accepts() const {
        return crypto_sign_verify_detached(signature.data(), message.data(), message.size(), key.data()) == 0;
    }
    [[nodiscard]] bool openssl_accepts() const {
        EVP_PKEY* own = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, key.data(), key.size());
        EVP_MD_CTX* context = EVP_MD_CTX_new();
        const bool accepted =
            EVP_DigestVerifyInit(context, nullptr, nullptr, nullptr, own) == 1 &&
            EVP_DigestVerify(context, signature.data(), 64, message.data(), message.size()) == 1;
        EVP_MD_CTX_free(context);
        EVP_PKEY_free(own);
        return accepted;
    }
};

class EdgeCases {
public:
    /// log·B + torsion·T8, where T8 has order 8.
    struct Point {
        Bytes32 log, encoding;
    };

    explicit EdgeCases(std::uint64_t seed) : random_(seed) {}

    Random& random() { return random_; }

    /// With `small`, the logarithm is 0, and the encoding is not canonical where that can be.
    Point point(std::size_t torsion = 0, bool small = false) {
        Point p{{}, torsion_points()[torsion]};
        if (small) {
            U256 encoding = U256::load(p.encoding.data());
            if (torsion % 2 == 0 && torsion != 4 && random_.below(2) == 0)
                encoding.add((U256{{1}} << 255) - U256{{19}});
            if (torsion % 4 == 0 && random_.below(2) == 0) encoding.add(U256{{1}} << 255);
            encoding.store(p.encoding.data());
            return p;
        }
        crypto_core_ed25519_scalar_reduce(p.log.data(), random_.bytes(64).data());
        require(crypto_scalarmult_ed25519_base_noclamp(p.encoding.data(), p.log.data()));
        if (torsion != 0) p.encoding = sum(p.encoding, torsion_points()[torsion]);
        return p;
    }

    /// A signature that satisfies the cofactored equation, whatever the orders of its points.
    static Signed sign(const Point& key, const Point& r, Bytes message) {
        Signed out{key.encoding, {}, std::move(message)};
        Bytes input(r.encoding.begin(), r.encoding.end());
        input.insert(input.end(), key.encoding.begin(), key.encoding.end());
        input.insert(input.end(), out.message.begin(), out.message.end());
        std::uint8_t digest[64], h[32];
        crypto_hash_sha512(digest, input.data(), input.size());
        crypto_core_ed25519_scalar_reduce(h, digest);
        crypto_core_ed25519_scalar_mul(h, h, key.log.data());
        std::copy(r.encoding.begin(), r.encoding.end(), out.signature.begin());
        crypto_core_ed25519_scalar_add(&out.signature[32], h, r.log.data());
        return out;
    }

    Signed honest(const Point& key) {
        const Point r = point();
        return sign(key, r, random_.bytes(random_.below(200)));
    }
    Signed honest() { return honest(point()); }

    /// Points of any order, and one time in four some damage as well.
    Signed awkward() {
        const Point key = awkward_point(), r = awkward_point();
        Signed out = sign(key, r, random_.bytes(1 + random_.below(100)));
        if (random_.below(4) == 0) damage(out);
        return out;
    }

    void damage(Signed& out) {
        const auto flip = [&](std::span<std::uint8_t> bytes) {
            const std::size_t bit = random_.below(8 * bytes.size());
            bytes[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
        };
        switch (random_.below(7)) {
            case 0: return flip(out.key);
            case 1: return flip(std::span(out.signature).first(32));
            case 2: return flip(std::span(out.signature).last(32));
            case 3: return out.message.push_back(0);
            case 4: return out.add_to_s({{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, Word{1} << 60}});  // ℓ
            case 5: return random_.extreme<4>().store(out.key.data());
            default: return random_.extreme<4>().store(out.signature.data());
        }
    }

private:
    static void require(int status) {
        if (status != 0) throw Error(ErrorKind::malformed, "libsodium refused a point");
    }

    static Bytes32 sum(const Bytes32& p, const Bytes32& q) {
        Bytes32 out;
        require(crypto_core_ed25519_add(out.data(), p.data(), q.data()));
        return out;
    }

    static const std::array<Bytes32, 8>& torsion_points() {
        static const auto points = [] {
            std::array<Bytes32, 8> all{{{1}}};
            require(decode_hex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05", all[1])
                        ? 0
                        : 1);
            for (std::size_t i = 2; i < 8; ++i) all[i] = sum(all[i - 1], all[1]);
            return all;
        }();
        return points;
    }

    Point awkward_point() {
        const std::size_t torsion = random_.below(3) == 0 ? 0 : random_.below(8);
        return point(torsion, random_.below(4) == 0);
    }

    Random random_;
};

}  // namespace edhs::test
