#include "edhs/payload.hpp"

#include "support/catch.hpp"

namespace edhs {
namespace {

using enum PayloadEncoding;
using test::contains;
using test::error_of;

TEST_CASE("base45 gives the examples of RFC 9285") {
    CHECK(encode_payload(bytes_of("AB"), base45) == "BB8");
    CHECK(encode_payload(bytes_of("Hello!!"), base45) == "%69 VD92EX0");
    CHECK(encode_payload(bytes_of("base-45"), base45) == "UJCLQE7W581");
    CHECK(decode_payload("FGW", base45) == Bytes{255, 255});
    CHECK_THAT(error_of([] { return decode_payload("GGW", base45); }), contains("too large"));
    CHECK_THAT(error_of([] { return decode_payload("V5", base45); }), contains("too large"));
    CHECK_THAT(error_of([] { return decode_payload("BB8B", base45); }), contains("left over"));
    CHECK(decode_payload(" 00 0 \r\n", base45) == Bytes{0, 36, 36});
}

TEST_CASE("base10 keeps leading zeros, and has one spelling") {
    CHECK(encode_payload(Bytes{0, 1, 0}, base10) == "00000256");
    CHECK(decode_payload("255", base10) == Bytes{255});
    CHECK_THAT(error_of([] { return decode_payload("256", base10); }), contains("too large"));
    CHECK_THAT(error_of([] { return decode_payload("0255", base10); }), contains("4 digits"));
}

TEST_CASE("every encoding gives back the least and the greatest bytes of any length") {
    for (const PayloadEncoding encoding : {base45, base10, base64url, binary}) {
        for (std::size_t size = 0; size < 200; ++size) {
            for (const Bytes& bytes : {Bytes(size, 0), Bytes(size, 255)}) {
                REQUIRE(decode_payload(encode_payload(bytes, encoding), encoding) == bytes);
            }
        }
    }
}

TEST_CASE("QR versions change at the capacities of ISO 18004") {
    struct Capacity {
        PayloadEncoding encoding;
        QrLevel level;
        unsigned version;
        std::size_t bytes;
    };
    for (const auto& [encoding, level, version, bytes] :
         std::initializer_list<Capacity>{{binary, QrLevel::low, 6, 134},
                                         {base45, QrLevel::low, 6, 130},
                                         {base64url, QrLevel::low, 6, 100},
                                         {base10, QrLevel::low, 6, 133},
                                         {binary, QrLevel::medium, 9, 180},
                                         {binary, QrLevel::quartile, 10, 151},
                                         {binary, QrLevel::high, 26, 593},
                                         {binary, QrLevel::low, 40, 2953},
                                         {base45, QrLevel::low, 40, 2864},
                                         {base10, QrLevel::low, 40, 2943}}) {
        CAPTURE(bytes);
        CHECK(qr_version(bytes, encoding, level) == version);
        CHECK(qr_version(bytes + 1, encoding, level).value_or(41) == version + 1);
    }
}

TEST_CASE("fitting drops no more than the smallest version needs") {
    const auto bits = [](std::size_t whole, unsigned most) {
        return bits_to_fit(whole - 64, most, binary, QrLevel::low);
    };
    CHECK(bits(134, 48) == 0);
    CHECK(bits(135, 48) == 8);
    CHECK(bits(140, 48) == 48);
    CHECK(bits(140, 47) == 0);
    CHECK(bits(141, 48) == 0);
    CHECK(bits(2955, 48) == 16);
    CHECK(bits(3000, 48) == 0);
}

}  // namespace
}  // namespace edhs
