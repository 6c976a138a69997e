#include "base/text.hpp"

#include "base/hex.hpp"
#include "support/catch.hpp"

namespace edhs::test {

TEST_CASE("printable text cannot steer a terminal") {
    CHECK(printable("caf\xc3\xa9 \\ ok") == "caf\xc3\xa9 \\ ok");
    CHECK(printable("a\x1b[2J\r\n") == "a\\x1b[2J\\r\\n");
    CHECK(printable("\xc2\x9b") == "\\u009b");
    CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
    CHECK(printable("\xc0\xaf\xed\xa0\x80\xe2") == "\\xc0\\xaf\\xed\\xa0\\x80\\xe2");
}

TEST_CASE("JSON strings are well formed for any bytes") {
    CHECK(json_string(std::string("\"\\\n\0\xff\xc3\xa9", 7)) == "\"\\\"\\\\\\n\\u0000\\ufffd\xc3\xa9\"");
}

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

}  // namespace edhs::test
