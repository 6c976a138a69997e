#include "edhs/payload.hpp"

#include <gmpxx.h>

#include <random>

#include "edhs/qr.hpp"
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

TEST_CASE("base10 is the number that the bytes spell") {
    std::mt19937 random(1);
    for (const std::size_t size : {1U, 130U, 513U, 30000U}) {
        Bytes mixed(size), sparse(size);
        for (std::uint8_t& byte : mixed) byte = static_cast<std::uint8_t>(random());
        sparse[size / 7] = sparse[size - 1] = 1;
        for (const Bytes& bytes : {mixed, sparse, Bytes(size, 0), Bytes(size, 255)}) {
            CAPTURE(size);
            mpz_class number;
            mpz_import(number.get_mpz_t(), size, 1, 1, 0, 0, bytes.data());
            const std::string text = encode_payload(bytes, base10);
            REQUIRE(mpz_class(text, 10) == number);
            REQUIRE(decode_payload(text, base10) == bytes);
        }
        const std::string nines(encode_payload(mixed, base10).size(), '9');
        CHECK_THAT(error_of([&] { return decode_payload(nines, base10); }), contains("too large"));
    }
}

TEST_CASE("base64url gives the examples of RFC 4648, and has one spelling but for padding") {
    CHECK(encode_payload(bytes_of("foob"), base64url) == "Zm9vYg");
    CHECK(encode_payload(bytes_of("fooba"), base64url) == "Zm9vYmE");
    CHECK(encode_payload(Bytes{0xfb, 0xff, 0xbf}, base64url) == "-_-_");
    CHECK(decode_payload("Zg==", base64url) == Bytes{'f'});
    for (const std::string_view text : {"Zh", "Zm9vA", "Zg===", "Zg=A", "Zm9+"}) {
        CHECK_THAT(error_of([&] { return decode_payload(text, base64url); }), contains("not base64url"));
    }
}

TEST_CASE("a link is an address, a # and base10") {
    CHECK(payload_link("https://a.example/t?x=1", Bytes{1, 0}) == "https://a.example/t?x=1#00256");
    for (const std::string_view link :
         {"http://a#00256", "HTTPS://A.EXAMPLE/#00256\r\n", "https://ääääää#00256"}) {
        CHECK(decode_payload(link) == Bytes{1, 0});
        CHECK(decode_payload(link, base45) == Bytes{1, 0});
        CHECK(decode_payload(link, binary).size() == link.size());
    }
    CHECK_THAT(error_of([] { return decode_payload("https://a/00256"); }), contains("no payload"));
    CHECK_THAT(error_of([] { return decode_payload("https://a#b#00256"); }), contains("not base10"));
    for (const std::string_view url :
         {"", "ftp://a", "https://", "https://a#", "https://a b", "http://a\n"}) {
        CHECK_THAT(error_of([&] { return payload_link(url, Bytes{1}); }), contains("the link"));
    }
}

TEST_CASE("a link that is not ASCII is percent-encoded") {
    CHECK(payload_link("https://a.example/café", Bytes{1}) == "https://a.example/caf%c3%a9#001");
    CHECK_THAT(error_of([] { return payload_link("https://café.example/", Bytes{1}); }), contains("xn--"));
}

TEST_CASE("what pasting and mailing add to a payload is passed over") {
    for (const std::string_view text :
         {" \t00256", "\n https://a#00256", "https://a#00256.", "https://a#00256).",
          "https://a#00256?from=mail", "https://a?from=mail#00256&x=1"}) {
        CHECK(decode_payload(text) == Bytes{1, 0});
    }
    CHECK_THAT(error_of([] { return decode_payload("https://a#00.256"); }), contains("not base10"));
    CHECK(decode_payload("\n A0") == decode_payload(" A0", base45));
}

TEST_CASE("a scanner's prefix and keyboard layout are named") {
    std::mt19937 random(2);
    Bytes payload(70);
    for (std::uint8_t& byte : payload) byte = static_cast<std::uint8_t>(random());
    const std::string digits = encode_payload(payload, base10);
    CHECK_THAT(error_of([&] { return decode_payload("]Q1" + digits); }), contains("symbology prefix ']Q1'"));

    using Row = std::array<const char*, 10>;
    for (const Row& row : {Row{"à", "&", "é", "\"", "'", "(", "-", "è", "_", "ç"},
                           Row{"é", "+", "ě", "š", "č", "ř", "ž", "ý", "á", "í"},
                           Row{")", "!", "@", "#", "$", "%", "^", "&", "*", "("}}) {
        std::string typed;
        for (const char digit : digits) typed += row.at(static_cast<std::size_t>(digit - '0'));
        for (const char* link : {"", "httpsM!!a:exqmple3"})
            CHECK_THAT(error_of([&] { return decode_payload(link + typed); }), contains("keyboard layout"));
    }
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
