#include <openssl/evp.h>

#include "edhs/sign.hpp"
#include "scalar/hard_cases.hpp"
#include "support/backends.hpp"
#include "support/vectors.hpp"
#include "system/libcrypto.hpp"
#include "tables/generator/ed448.hpp"
#include "verify/ed448.hpp"

namespace edhs::test {
namespace {

const model::Curve& curve() { return model::ed448(); }

Bytes concatenated(std::initializer_list<ByteView> pieces) {
    Bytes bytes;
    for (const ByteView piece : pieces) bytes.insert(bytes.end(), piece.begin(), piece.end());
    return bytes;
}

Bytes encoded(const mpz_class& number) {
    Bytes bytes(57);
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, number.get_mpz_t());
    return bytes;
}

Bytes encoded(const model::Point& point) { return encoded(point.y + (point.x % 2 << 455)); }

Bytes shake(const Bytes& input, std::size_t size) {
    const auto hash = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    Bytes digest(size);
    REQUIRE((EVP_DigestInit(hash.get(), EVP_shake256()) == 1 &&
             EVP_DigestUpdate(hash.get(), input.data(), input.size()) == 1 &&
             EVP_DigestFinalXOF(hash.get(), digest.data(), size) == 1));
    return digest;
}

/// A key a·B and a nonce r·B, each perhaps with a point of small order added.
struct Signer {
    mpz_class a = power_of_two(445) / 3, r = power_of_two(445) / 7;
    model::Point key_point = curve().multiply(a, curve().base), r_point = curve().multiply(r, curve().base);

    [[nodiscard]] PublicKey key() const { return {Scheme::ed448, encoded(key_point)}; }

    [[nodiscard]] Bytes answer(const mpz_class& h) const {
        return concatenated({encoded(r_point), encoded(mpz_class((r + h * a) % curve().order))});
    }

    [[nodiscard]] Bytes sign(const Bytes& message, const Domain& domain = {}) const {
        const bool prehash = domain.variant == Variant::ph;
        const Bytes sizes{prehash, static_cast<std::uint8_t>(domain.context.size())};
        const Bytes hash = shake(concatenated({bytes_of("SigEd448"), sizes, domain.context, encoded(r_point),
                                               encoded(key_point), prehash ? shake(message, 64) : message}),
                                 114);
        mpz_class h;
        mpz_import(h.get_mpz_t(), hash.size(), -1, 1, 0, 0, hash.data());
        return answer(h);
    }
};

bool libcrypto_accepts(ByteView key, const Bytes& signature, const Bytes& message) {
    const auto pkey =
        owned(EVP_PKEY_new_raw_public_key(EVP_PKEY_ED448, nullptr, key.data(), key.size()), EVP_PKEY_free);
    const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    return EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, pkey.get()) == 1 &&
           EVP_DigestVerify(context.get(), signature.data(), signature.size(), message.data(),
                            message.size()) == 1;
}

TEST_CASE("the isogeny's denominators cannot vanish") {
    CHECK(mpz_legendre(curve().reduce(curve().d).get_mpz_t(), curve().p.get_mpz_t()) == -1);
    CHECK(mpz_legendre(curve().reduce(1 - curve().d).get_mpz_t(), curve().p.get_mpz_t()) == -1);
    CHECK(curve().multiply(curve().order, curve().base) == model::Point{});
}

TEST_CASE("RFC 8032's known answer for Ed448ph with a context") {
    const Vector known{{{"scheme", "ed448"},
                        {"public_key",
                         "259b71c19f83ef77a7abd26524cbdb3161b590a48f7d17de3ee0ba9c52beb743c09428a131d6"
                         "b1b57303d90d8132c276d5ed3d5d01c0f53880"},
                        {"signature",
                         "c32299d46ec8ff02b54540982814dce9a05812f81962b649d528095916a2aa481065b1580423"
                         "ef927ecf0af5888f90da0f6a9a85ad5dc3f280d91224ba9911a3653d00e484e2ce232521481c"
                         "8658df304bb7745a73514cdb9bf3e15784ab71284f8d0704a608c54a6b62d97beb511d132100"}}};
    CHECK(verify(known.key(), known.hex("signature"), bytes_of("abc"), {{Variant::ph, bytes_of("foo")}}) ==
          Verdict::valid);
}

TEST_CASE("RFC 8032's Ed448 vectors verify, and only in their own domain", "[may-skip]") {
    const std::vector<Vector> vectors = load_vectors("rfc8032.jsonl");
    for_each_backend([&] {
        for (const Vector& v : vectors) {
            if (v.scheme() != Scheme::ed448) continue;
            const Bytes signature = v.hex("signature"), message = v.hex("message_hex"),
                        context = v.hex("context_hex");
            const Variant other = v.variant() == Variant::ph ? Variant::pure : Variant::ph;
            CAPTURE(v.text("id"));
            CHECK(verify(v.key(), signature, message, {{v.variant(), context}}) == Verdict::valid);
            CHECK(verify(v.key(), signature, message, {{other, context}}) == Verdict::mismatch);
        }
    });
}

TEST_CASE("Ed448 agrees with libcrypto, on its signatures and on a change to each of their bytes") {
    Random random(1);
    for (std::size_t i = 0; i < 57 + 114 + 29; ++i) {
        const SecretKey secret(Scheme::ed448, random.bytes(57));
        Bytes key = concatenated({secret.public_key().bytes()}), message = random.bytes(i + 1);
        Bytes signature = sign(secret, message);
        CAPTURE(i);
        for_each_backend([&] {
            REQUIRE(verify({Scheme::ed448, key}, signature, message) == Verdict::valid);
        });

        (i < 57    ? key[i]
         : i < 171 ? signature[i - 57]
                   : message[i]) ^= static_cast<std::uint8_t>(1 << random.below(8));
        REQUIRE(!libcrypto_accepts(key, signature, message));
        const Verdict verdict = verify({Scheme::ed448, key}, signature, message);
        REQUIRE(verdict != Verdict::valid);
        for_each_backend([&] { REQUIRE(verify({Scheme::ed448, key}, signature, message) == verdict); });
    }
}

TEST_CASE("Ed448 binds its context and its prehash, also when streamed") {
    const Signer signer;
    const Bytes message = Random(2).bytes(1000), longest(255, 'c'), shorter(254, 'c');
    const Domain domains[] = {
        {}, {Variant::pure, longest}, {Variant::ctx, shorter}, {Variant::ph}, {Variant::ph, longest}};
    for (const Domain& signed_in : domains) {
        const Bytes signature = signer.sign(message, signed_in);
        for (const Domain& domain : domains) {
            Verifier verifier(signer.key(), signature, {domain});
            verifier.update(ByteView(message).first(137));
            verifier.update({});
            verifier.update(ByteView(message).subspan(137));
            CHECK(verifier.finish() == (&domain == &signed_in ? Verdict::valid : Verdict::mismatch));
        }
    }
    const Bytes too_long(256);
    CHECK_THAT(error_of([&] {
                   return verify(signer.key(), signer.sign({}), {}, {{Variant::ctx, too_long}});
               }),
               contains("255"));
    CHECK_THAT(error_of([&] { return verify(signer.key(), Bytes(64), {}); }), contains("114 bytes"));
}

TEST_CASE("Ed448's equation holds for challenges that are hard to halve") {
    const Signer signer;
    const auto cases = hard_cases<7>(curve().order, 0);
    for (std::size_t i = 0; i < cases.size(); i += i < 9 ? 1 : 67) {
        const mpz_class h = to_mpz(cases[i]);
        const Bytes right = signer.answer(h), wrong = signer.answer(h + 1);
        CAPTURE(h);
        for_each_backend([&] {
            REQUIRE(ed448::check_equation(signer.key(), right, cases[i]) == Verdict::valid);
            REQUIRE(ed448::check_equation(signer.key(), wrong, cases[i]) == Verdict::mismatch);
        });
    }
}

TEST_CASE("Ed448's equation is the cofactored one, but no key may have small order") {
    const mpz_class minus_one = curve().p - 1;
    const model::Point small[] = {{0, 1}, {0, minus_one}, {1, 0}, {minus_one, 0}};
    const Signer plain;
    const Bytes message{1, 2, 3};
    for (const model::Point& on_key : small) {
        for (const model::Point& on_r : small) {
            const Signer mixed{plain.a, plain.r, curve().add(plain.key_point, on_key),
                               curve().add(plain.r_point, on_r)};
            const Signer small_key{0, plain.r, on_key, mixed.r_point};
            const Signer small_r{plain.a, 0, mixed.key_point, on_r};
            const Signer both_small{0, 0, on_key, on_r};
            const Signer equal{plain.a, plain.a, mixed.key_point, curve().add(plain.key_point, on_r)};
            for (const Signer& signer : {mixed, small_r, equal}) {
                Bytes signature = signer.sign(message);
                for_each_backend(
                    [&] { REQUIRE(verify(signer.key(), signature, message) == Verdict::valid); });
                signature[57] ^= 1;
                for_each_backend(
                    [&] { REQUIRE(verify(signer.key(), signature, message) == Verdict::mismatch); });
            }
            for (const Signer& signer : {small_key, both_small})
                CHECK(verify(signer.key(), signer.sign(message), message) == Verdict::key_small_order);
            CHECK(libcrypto_accepts(mixed.key().bytes(), mixed.sign(message), message));
        }
    }
}

TEST_CASE("Ed448 names the first rule that is broken") {
    const mpz_class& p = curve().p;
    const mpz_class sign_bit = power_of_two(455);
    const auto verdict = [](const mpz_class& key, const mpz_class& r, const mpz_class& s) {
        return verify({Scheme::ed448, encoded(key)}, concatenated({encoded(r), encoded(s)}), {});
    };
    for_each_backend([&] {
        const mpz_class key = curve().base.y;
        CHECK(verdict(1, p, 0) == Verdict::key_small_order);
        CHECK(verdict(key, 1, curve().order - 1) == Verdict::mismatch);
        for (const mpz_class& s : {curve().order, power_of_two(447), power_of_two(448), sign_bit}) {
            CHECK(verdict(p, p, s) == Verdict::scalar_out_of_range);
        }
        for (const mpz_class& y :
             std::vector<mpz_class>{p, p + 1, power_of_two(448) - 1, power_of_two(448) + 1,
                                    power_of_two(454) + 1, sign_bit + 1, sign_bit + p - 1}) {
            CHECK(verdict(y, y, 0) == Verdict::key_not_canonical);
            CHECK(verdict(2, y, 0) == Verdict::r_not_canonical);
        }
        Random random(3);
        for (int i = 0; i < 40; ++i) {
            const mpz_class y = i < 10 ? mpz_class(i + 2) : mpz_class(to_mpz(random.extreme<7>()) % p);
            const bool on_curve = curve().lift(y, false).has_value();
            CHECK((verdict(y, y, 1) != Verdict::key_not_on_curve) == on_curve);
            CHECK((verdict(key, y, 1) != Verdict::r_not_on_curve) == on_curve);
        }
    });
}

}  // namespace
}  // namespace edhs::test
