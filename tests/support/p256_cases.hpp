// P-256 signatures made to order, and the verdicts on them, all by libcrypto and GMP.
#pragma once

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/obj_mac.h>

#include "curve/p256_points.hpp"
#include "edhs/codec.hpp"
#include "scalar/p256_scalar.hpp"
#include "support/numbers.hpp"
#include "system/libcrypto.hpp"
#include "verify/p256.hpp"

namespace edhs::test::ecdsa {

inline mpz_class order() { return to_mpz(p256::kOrder); }
inline mpz_class prime() { return to_mpz(p256::kPrime); }

inline mpz_class divide(const mpz_class& x, mpz_class y, const mpz_class& modulus = order()) {
    mpz_invert(y.get_mpz_t(), y.get_mpz_t(), modulus.get_mpz_t());
    return mod(x * y, modulus);
}

inline Bytes big_endian_pair(const U256& a, const U256& b) {
    Bytes bytes(64);
    p256::store_big_endian(a, &bytes[0]);
    p256::store_big_endian(b, &bytes[32]);
    return bytes;
}

inline PublicKey key_of(const AffinePoint& point, bool compressed = false) {
    Bytes bytes = big_endian_pair(point.x, point.y);
    bytes.insert(bytes.begin(), static_cast<std::uint8_t>(compressed ? 2 + point.y.w[0] % 2 : 4));
    return {Scheme::p256, ByteView(bytes).first(compressed ? 33 : 65)};
}

/// a·G + b·Q.
inline AffinePoint combination(const mpz_class& a, const mpz_class& b = 0, const AffinePoint& q = {}) {
    static const auto group = owned(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free);
    std::uint8_t bytes[65] = {};
    const auto number = [&](const mpz_class& scalar) {
        from_mpz<4>(mod(scalar, order())).store(bytes);
        return owned(BN_lebin2bn(bytes, 32, nullptr), BN_free);
    };
    const auto point = owned(EC_POINT_new(group.get()), EC_POINT_free);
    const auto sum = owned(EC_POINT_new(group.get()), EC_POINT_free);
    const bool has_q = !q.is_infinity();
    require_libcrypto((!has_q || EC_POINT_oct2point(group.get(), point.get(), key_of(q).bytes().data(), 65,
                                                    nullptr) == 1) &&
                          EC_POINT_mul(group.get(), sum.get(), number(a).get(), has_q ? point.get() : nullptr,
                                       has_q ? number(b).get() : nullptr, nullptr) == 1,
                      "compute on P-256");
    return EC_POINT_point2oct(group.get(), sum.get(), POINT_CONVERSION_UNCOMPRESSED, bytes, 65, nullptr) == 65
               ? AffinePoint{p256::load_big_endian(bytes + 1), p256::load_big_endian(bytes + 33)}
               : AffinePoint{};
}

/// The point with the least x from `x` up.
inline AffinePoint point_from(mpz_class x) {
    const mpz_class p = prime(), exponent = (p + 1) / 4;
    for (mpz_class y;; ++x) {
        const mpz_class yy = mod(x * x * x - 3 * x + to_mpz(p256::kB), p);
        mpz_powm(y.get_mpz_t(), yy.get_mpz_t(), exponent.get_mpz_t(), p.get_mpz_t());
        if (mod(y * y, p) == yy) return {from_mpz<4>(x), from_mpz<4>(y)};
    }
}

/// A signature of a digest, which may have no known message.
struct Case {
    PublicKey key;
    Bytes signature;
    Sha256::Digest digest{};

    /// The one whose equation is x(u1·G + u2·key) = r.
    static Case of(const AffinePoint& key, const mpz_class& u1, const mpz_class& u2, const mpz_class& r) {
        const mpz_class s = divide(r, u2);
        Case made{key_of(key), big_endian_pair(from_mpz<4>(r), from_mpz<4>(s))};
        p256::store_big_endian(from_mpz<4>(mod(u1 * s, order())), made.digest.data());
        return made;
    }
    /// With the key d·G. It is valid, unless the sum is at infinity.
    static Case under(const mpz_class& d, const mpz_class& u1, const mpz_class& u2) {
        const AffinePoint sum = combination(u1 + u2 * d);
        return of(combination(d), u1, u2, sum.is_infinity() ? mpz_class(1) : mod(to_mpz(sum.x), order()));
    }
    /// With the key that makes the sum this point.
    static Case summing_to(const AffinePoint& sum, const mpz_class& u1, const mpz_class& u2,
                           const mpz_class& r) {
        return of(combination(divide(-u1, u2), divide(1, u2), sum), u1, u2, r);
    }

    [[nodiscard]] std::string text() const {
        return "key " + to_hex(key.bytes()) + ", signature " + to_hex(signature) + ", digest " +
               to_hex(digest);
    }

    [[nodiscard]] Verdict openssl_verdict() const {
        for (const std::size_t at : {0U, 32U}) {
            const mpz_class scalar = to_mpz(p256::load_big_endian(&signature[at]));
            if (scalar == 0 || scalar >= order()) return Verdict::scalar_out_of_range;
        }
        const auto imported = import_key();
        if (!imported) return Verdict::key_not_on_curve;
        const auto pair = owned(ECDSA_SIG_new(), ECDSA_SIG_free);
        ECDSA_SIG_set0(pair.get(), BN_bin2bn(&signature[0], 32, nullptr),
                       BN_bin2bn(&signature[32], 32, nullptr));
        std::uint8_t der[72], *end = der;
        const auto size = static_cast<std::size_t>(i2d_ECDSA_SIG(pair.get(), &end));
        const auto context =
            owned(EVP_PKEY_CTX_new_from_pkey(nullptr, imported.get(), nullptr), EVP_PKEY_CTX_free);
        require_libcrypto(EVP_PKEY_verify_init(context.get()) == 1, "verify P-256");
        // A sum at infinity counts as an error there, so anything but 1 is a mismatch.
        const int result = EVP_PKEY_verify(context.get(), der, size, digest.data(), digest.size());
        return result == 1 ? Verdict::valid : Verdict::mismatch;
    }

private:
    [[nodiscard]] std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> import_key() const {
        const auto context = owned(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr), EVP_PKEY_CTX_free);
        require_libcrypto(EVP_PKEY_fromdata_init(context.get()) == 1, "import a key");
        char group[] = "prime256v1";
        Bytes point(key.bytes().begin(), key.bytes().end());
        OSSL_PARAM parameters[] = {
            OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, group, 0),
            OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size()),
            OSSL_PARAM_construct_end(),
        };
        EVP_PKEY* imported = nullptr;
        const bool is_hybrid = point.size() == 65 && point[0] != 4;  // libcrypto takes X9.62's third form.
        if (!is_hybrid) EVP_PKEY_fromdata(context.get(), &imported, EVP_PKEY_PUBLIC_KEY, parameters);
        return {imported, EVP_PKEY_free};
    }
};

/// The order of the additions in u1·G + u2·Q.
enum class Schedule : std::uint8_t { combs, windows, naf };

/// a·G + b·Q.
struct Multiples {
    mpz_class a, b;
};

/// The two sides of each addition that the verifier makes once G has entered its sum. Before then, the sum
/// and the addend are small and different multiples of one point.
inline std::vector<std::pair<Multiples, Multiples>> additions(Schedule schedule, const mpz_class& u1,
                                                              const mpz_class& u2) {
    // `count` of a scalar's signs, `stride` apart, as a number; see curve/p256_comb.hpp.
    const auto signs = [](const mpz_class& k, unsigned first, unsigned count, unsigned stride) {
        const mpz_class bits = ((k % 2 == 1 ? k : k - order()) - 1 + (mpz_class(1) << 256)) / 2;
        mpz_class sum;
        for (unsigned i = 0; i < count; ++i) {
            sum += mpz_class(2 * mpz_tstbit(bits.get_mpz_t(), first + i * stride) - 1) << (i * stride);
        }
        return sum;
    };
    mpz_class naf[8], naf_top = u2;
    for (mpz_class& digit : naf) {
        if (naf_top % 2 == 1) digit = mod(naf_top + 16, 32) - 16;
        naf_top = (naf_top - digit) / 2;
    }

    std::vector<std::pair<Multiples, Multiples>> pairs;
    Multiples sum;
    const auto add = [&](const mpz_class& a, const mpz_class& b) {
        if ((sum.a != 0 || a != 0) && (sum.b != 0 || b != 0)) pairs.push_back({sum, {a, b}});
        sum = {sum.a + a, sum.b + b};
    };
    if (schedule != Schedule::combs) sum.b = schedule == Schedule::naf ? naf_top : 4 * signs(u2, 10, 246, 1);
    for (unsigned column = 8; column-- > 0;) {
        sum = {2 * sum.a, 2 * sum.b};
        if (schedule == Schedule::naf && naf[column] != 0) add(0, naf[column]);
        if (schedule == Schedule::windows && column % 5 == 0) add(0, signs(u2, column, 5, 1));
        for (unsigned first = 0; first < 256; first += 64) {
            add(signs(u1, first + column, 8, 8) << first, 0);
            if (schedule == Schedule::combs) add(0, signs(u2, first + column, 8, 8) << first);
        }
    }
    return pairs;
}

/// The key's logarithm for which the two sides are equal, with `sign` 1, or opposite, with −1.
inline mpz_class colliding_key(const std::pair<Multiples, Multiples>& sides, int sign) {
    return divide(sign * sides.second.a - sides.first.a, sides.first.b - sign * sides.second.b);
}

/// Seeded signatures of every kind.
class Cases {
public:
    explicit Cases(std::uint64_t seed) : random_(seed) {}

    Random& random() { return random_; }

    /// From 1 to n − 1.
    mpz_class uniform() { return to_mpz(random_.uniform<4>()) % (order() - 1) + 1; }

    Case honest(const mpz_class& d) {
        const mpz_class u1 = uniform();
        return Case::under(d, u1, uniform());
    }

    Case awkward() {
        Case made = well_formed();
        if (random_.below(4) == 0) {
            const ByteView key = made.key.bytes();
            made.key = key_of({p256::load_big_endian(&key[1]), p256::load_big_endian(&key[33])}, true);
        }
        if (random_.below(3) == 0) damage(made);
        return made;
    }

    void damage(Case& target) {
        Bytes key(target.key.bytes().begin(), target.key.bytes().end());
        const std::span<std::uint8_t> parts[] = {key, target.signature, target.digest};
        const std::span<std::uint8_t> part = parts[random_.below(3)];
        if (random_.below(4) != 0) {
            part[random_.below(part.size())] ^= static_cast<std::uint8_t>(1U << random_.below(8));
        } else {
            const mpz_class limits[] = {0, order(), prime()};
            const mpz_class& limit = limits[random_.below(3)];
            p256::store_big_endian(from_mpz<4>(limit + random_.below(3) - 1),
                                   &part[part.size() - 32 * (1 + random_.below(part.size() / 32))]);
        }
        target.key = {Scheme::p256, key};
    }

private:
    mpz_class extreme() {
        const mpz_class x =
            random_.below(3) == 0 ? mpz_class(random_.below(40)) : to_mpz(random_.extreme<4>());
        return random_.below(2) == 0 ? mpz_class(x % (order() - 1) + 1) : order() - 1 - x % (order() - 1);
    }

    Case well_formed() {
        const mpz_class d = extreme(), u1 = random_.below(16) == 0 ? 0 : extreme(), u2 = extreme();
        switch (random_.below(4)) {
            case 0: return Case::under(d, u1, u2);
            case 1: {
                const auto pairs = additions(static_cast<Schedule>(random_.below(3)), u1, u2);
                const auto& sides = pairs[random_.below(pairs.size())];
                const mpz_class key = colliding_key(sides, random_.below(2) == 0 ? 1 : -1);
                return Case::under(key == 0 ? d : key, u1, u2);
            }
            case 2: {  // The key's x has long runs of bits, as a number or as it is held.
                const mpz_class scale = mpz_class(1) << (random_.below(2) == 0 ? 0 : 256 + random_.below(6));
                const AffinePoint key = point_from(divide(d, scale, prime()));
                const AffinePoint sum = combination(u1, u2, key);
                return Case::of(key, u1, u2, mod(to_mpz(sum.x), order()));
            }
            default: {  // The sum's x is small, or just past n; and r is that x, or off by n or p.
                const AffinePoint sum = point_from(random_.below(2) * order() + (d >> 130));
                const mpz_class r = to_mpz(sum.x) + (random_.below(3) == 0 ? prime() : 0);
                return Case::summing_to(sum, u1, u2, mod(r, order()));
            }
        }
    }

    Random random_;
};

/// edhs's verdicts, in one call. `tables` has an entry for each case, which may be null, or is empty.
inline std::vector<Verdict> verdicts_of(std::span<const Case> cases,
                                        std::span<const std::shared_ptr<const p256::KeyTables>> tables = {}) {
    std::vector<p256::Item> items;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        items.push_back(
            {&cases[i].key, tables.empty() ? nullptr : tables[i].get(), cases[i].signature, cases[i].digest});
    }
    std::vector<Verdict> verdicts(cases.size(), Verdict::r_small_order);  // P-256 never gives this one.
    p256::verify_all(items, verdicts);
    return verdicts;
}

}  // namespace edhs::test::ecdsa
