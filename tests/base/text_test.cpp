#include "edhs/text.hpp"

#include "base/json_line.hpp"
#include "base/saved_text.hpp"
#include "support/catch.hpp"

namespace edhs::test {

TEST_CASE("printable text cannot steer a terminal") {
    CHECK(printable("caf\xc3\xa9 \\ ok") == "caf\xc3\xa9 \\ ok");
    CHECK(printable("a\x1b[2J\r\n") == "a\\x1b[2J\\r\\n");
    CHECK(printable("\xc2\x9b") == "\\u009b");
    CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
    CHECK(printable("\xc0\xaf\xed\xa0\x80\xe2") == "\\xc0\\xaf\\xed\\xa0\\x80\\xe2");
}

TEST_CASE("invisible characters are shown, and those that spell names are kept") {
    CHECK(printable("a\u200b\u200f\u061c\ufeff\u00ad\u2060b") ==
          "a\\u200b\\u200f\\u061c\\ufeff\\u00ad\\u2060b");
    CHECK(printable("\U000e0041") == "\\U000e0041");
    CHECK(json_string("\u200b\U000e0041") == "\"\\u200b\\udb40\\udc41\"");
    for (const char* spelled : {"\u0645\u06cc\u200c\u062e", "\U0001f469\u200d\U0001f52c", "\u2764\ufe0f"})
        CHECK(printable(spelled) == spelled);
}

TEST_CASE("JSON strings are well formed for any bytes") {
    CHECK(json_string(std::string("\"\\\n\0\xff\xc3\xa9", 7)) == "\"\\\"\\\\\\n\\u0000\\ufffd\xc3\xa9\"");
}

TEST_CASE("a line of JSON") {
    std::string out;
    JsonLine(out).add("line", 7U).add("id", "a\"b").add("seen", false).add_json("all", "[]").end();
    CHECK(out == "{\"line\":7,\"id\":\"a\\\"b\",\"seen\":false,\"all\":[]}\n");
}

namespace {

Bytes saved_as_utf16(std::u16string_view text, bool big_endian) {
    Bytes bytes;
    for (const char16_t unit : text) {
        bytes.push_back(static_cast<std::uint8_t>(big_endian ? unit >> 8 : unit));
        bytes.push_back(static_cast<std::uint8_t>(big_endian ? unit : unit >> 8));
    }
    return bytes;
}

}  // namespace

TEST_CASE("text reads the same however it was saved, and wherever a stream is cut") {
    const std::string expected = "a é 名 🙂\n";
    std::vector<Bytes> forms;
    for (const std::string& text : {expected, "\xef\xbb\xbf" + expected})
        forms.emplace_back(text.begin(), text.end());
    for (const bool big_endian : {false, true}) {
        forms.push_back(saved_as_utf16(u"a é 名 🙂\n", big_endian));
        forms.push_back(saved_as_utf16(u"\ufeffa é 名 🙂\n", big_endian));
    }
    for (const ByteView saved : forms) {
        CHECK(decode_text(saved) == expected);
        for (std::size_t cut = 1; cut < saved.size(); ++cut) {
            TextDecoder decoder;
            std::string text;
            for (const ByteView piece : {saved.first(cut), saved.subspan(cut), ByteView()})
                decoder.decode(piece, text);
            CHECK(without_byte_order_mark(text) == expected);
        }
    }
    CHECK(decode_text({}).empty());
    CHECK(decode_text(bytes_of("a")) == "a");
}

TEST_CASE("half of a surrogate pair spoils only its own place") {
    const char16_t units[] = {'a', 0xd83d, '\n', 0xde42, '\n', 0xd83d, 0xd83d, 0xde42, 0xd83d};
    CHECK(decode_text(saved_as_utf16({units, std::size(units)}, false)) == "a\xff\n\xff\n\xff🙂\xff");
}

}  // namespace edhs::test
