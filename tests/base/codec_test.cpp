#include "edhs/codec.hpp"

#include <sodium.h>

#include "support/catch.hpp"
#include "support/numbers.hpp"

namespace edhs::test {

TEST_CASE("hex takes exactly the 22 digits") {
    for (int code = 0; code < 256; ++code) {
        const std::string digits{'1', static_cast<char>(code)};
        const auto bytes = from_hex(digits);
        REQUIRE(bytes.has_value() == (std::isxdigit(code) != 0));
        if (bytes) CHECK(bytes->at(0) == std::stoi(digits, nullptr, 16));
    }
    CHECK_FALSE(from_hex("abc"));
    CHECK(to_hex(Bytes{0x00, 0xaf}) == "00af");
}

TEST_CASE("base64 is libsodium's") {
    Random random(1);
    for (std::size_t size = 1; size < 100; ++size) {
        const Bytes bytes = random.bytes(size);
        for (const auto& [kind, variant] :
             {std::pair{Base64::padded, sodium_base64_VARIANT_ORIGINAL},
              {Base64::url_unpadded, sodium_base64_VARIANT_URLSAFE_NO_PADDING}}) {
            char expected[200];
            sodium_bin2base64(expected, sizeof expected, bytes.data(), size, variant);
            CHECK(to_base64(bytes, kind) == expected);
            CHECK(from_base64(expected) == bytes);
        }
    }
    CHECK(to_base64({}).empty());
    CHECK(from_base64("") == Bytes());
    for (const char* text : {"A", "AAAAA", "AB", "AAB=", "A=AA", "AA===", "AA A", "AAA\xc1", ".AAAAAAA"}) {
        CAPTURE(text);
        CHECK_FALSE(from_base64(text));
    }
}

}  // namespace edhs::test
