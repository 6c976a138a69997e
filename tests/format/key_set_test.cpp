// JWK Sets, and OpenSSH's revocation lists.
#include <ctime>

#include "edhs/codec.hpp"
#include "format/fields.hpp"
#include "format/jwk_set.hpp"
#include "format/krl.hpp"
#include "hash/sha2.hpp"
#include "support/catch.hpp"

namespace edhs {
namespace {

std::string some_jwk(const std::string& more = "") {
    return R"({"kty":"OKP","crv":"Ed25519","x":")" + to_base64(Bytes(32, 7), Base64::url_unpadded) + '"' +
           more + "}";
}

std::string set_of(const std::string& keys, const std::string& more = "") {
    return R"({"keys":[)" + keys + "]" + more + "}";
}

Bytes krl_with(std::uint8_t section, ByteView content) {
    return joined<Bytes>({bytes_of({"SSHKRL\n\0", 8}), big_endian_u32(1), Bytes(32), Bytes{section},
                          ssh_strings<Bytes>({content})});
}

}  // namespace

TEST_CASE("a JWK's alg must be one of its key's") {
    for (const char* good :
         {R"(,"alg":"EdDSA")", R"(,"alg":"Ed25519")", R"(,"alg":null,"d":null,"use":null)"}) {
        CHECK(read_jwk_set(some_jwk(good)).keys.size() == 1);
    }
    for (const char* bad : {R"(,"alg":"Ed448")", R"(,"alg":"ES256")", R"(,"alg":"none")", R"(,"alg":1)"}) {
        CHECK_THROWS_AS(read_jwk_set(some_jwk(bad)), Error);
        CHECK(read_jwk_set(some_jwk(bad), ReadTo::revoke).keys.size() == 1);
    }
}

TEST_CASE("a JWK is good from nbf until just before exp") {
    const auto seconds = [](std::optional<Time> time) { return time.value().time_since_epoch().count(); };
    const TrustedKey whole = read_jwk_set(some_jwk(R"(,"nbf":100.0,"exp":200)")).keys.at(0);
    CHECK((seconds(whole.valid_after) == 100 && seconds(whole.valid_before) == 199));
    const TrustedKey fractions = read_jwk_set(some_jwk(R"(,"nbf":100.5,"exp":200.5)")).keys.at(0);
    CHECK((seconds(fractions.valid_after) == 101 && seconds(fractions.valid_before) == 200));
    for (const char* bad :
         {R"(,"exp":"200")", R"(,"exp":2e2)", R"(,"nbf":-1)", R"(,"exp":99999999999999999999)"}) {
        CHECK_THROWS_AS(read_jwk_set(some_jwk(bad)), Error);
    }
    CHECK_THROWS_AS(parse_public_key(bytes_of(some_jwk(R"(,"exp":200)"))), Error);
    CHECK_NOTHROW(parse_public_key(bytes_of(some_jwk(R"(,"nbf":200)"))));
}

TEST_CASE("an odd key of a set is passed over, unless it was to be revoked") {
    for (const std::string odd :
         {R"({"kty":"OKP","crv":"Ed25519","x":"AA"})", R"({"kty":"OKP","crv":"ed25519"})", "7"}) {
        const std::string text = set_of(odd + "," + some_jwk());
        const KeySet set = read_jwk_set(text);
        CHECK((set.keys.size() == 1 && set.passed_over.size() == 1));
        CHECK_THROWS_AS(read_jwk_set(text, ReadTo::revoke), Error);
        CHECK_THROWS_AS(read_jwk_set(set_of(some_jwk(), R"(,"revoked":[)" + odd + "]")), Error);
    }
    CHECK(read_jwk_set(set_of(R"({"kty":"RSA"})"), ReadTo::revoke).passed_over.size() == 1);
    CHECK_THROWS_AS(read_jwk_set(set_of(some_jwk() + R"(,{"kty":"RSA","d":"AA"})")), Error);
}

TEST_CASE("a set keeps its other members, and may be long") {
    CHECK(read_jwk_set(set_of(some_jwk())).members.empty());
    CHECK(read_jwk_set(set_of(some_jwk(), R"(,"a":"\u0022","b":[1, 2])")).members ==
          R"({"a":"\"","b":[1, 2]})");
    std::string keys = some_jwk();
    for (int i = 1; i < 20000; ++i) keys += "," + some_jwk();
    CHECK(read_jwk_set(set_of(keys)).keys.size() == 20000);
}

TEST_CASE("a KRL is understood whole, or refused") {
    const ByteView blob = bytes_of("a key"), other = bytes_of("another");
    const Bytes by_hash = krl_with(5, ssh_strings<Bytes>({Sha256::of(blob)}));
    for (const Bytes& saved : {krl_with(2, ssh_strings<Bytes>({blob})), by_hash}) {
        CHECK((read_krl(saved).lists(blob) && !read_krl(saved).lists(other)));
    }
    constexpr std::size_t kHeader = 44;
    for (std::size_t size = 0; size < by_hash.size(); ++size) {
        if (size != kHeader) CHECK_THROWS_AS(read_krl(ByteView(by_hash).first(size)), Error);
    }
    CHECK_THROWS_AS(read_krl(krl_with(6, {})), Error);
    CHECK_THROWS_AS(read_krl(krl_with(5, ssh_strings<Bytes>({Bytes(20)}))), Error);
    const auto extension = [&](std::uint8_t critical) {
        return krl_with(255, joined<Bytes>({ssh_strings<Bytes>({blob}), Bytes{critical}, big_endian_u32(0)}));
    };
    CHECK_NOTHROW(read_krl(extension(0)));
    CHECK_THROWS_AS(read_krl(extension(1)), Error);
}

TEST_CASE("a time is written as the C library writes it") {
    for (std::time_t seconds = -2'000'000'000; seconds < 253'402'300'800; seconds += 7'777'777) {
        std::tm fields{};
        char expected[40];
        std::strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &fields));
        REQUIRE(format_time(Time(std::chrono::seconds(seconds))) == expected);
    }
    CHECK(format_time(Time::max()) == "9999-12-31T23:59:59Z");
}

}  // namespace edhs
