// The sources of rows.
#include "list/rows.hpp"
#include "list/text_source.hpp"
#include "stream/plain_lines.hpp"
#include "stream/shard.hpp"
#include "support/catch.hpp"

namespace edhs::list {
namespace {

using namespace stream;
using test::contains;
using test::error_of;
using test::TextSource;

std::string_view saved(const std::u16string& text) {
    return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

/// Each row as LINE@OFFSET=TEXT.
std::string all_rows(RowSource& rows) {
    std::string seen;
    for (Row row; rows.next(row, {}) == Got::one;) {
        seen += std::to_string(row.number) + "@" + std::to_string(row.offset) + "=";
        seen.append(row.kind == RowKind::too_long ? "(too long)" : row.text).append("|");
    }
    return seen;
}

std::string plain_rows(std::string_view text, std::size_t piece) {
    TextSource source(text, piece);
    PlainLines rows({source, "scans"}, 8);
    return all_rows(rows);
}

TEST_CASE("rows do not depend on how the text is cut into pieces, and their offsets are the input's") {
    const std::u16string text =
        u"\ufeffTitle\r\nsignature;message\r\n;\r\na;\"\u00e9\r\n\U0001f600\"\r\nb;\"open\r\nc;d";
    for (std::size_t piece = 1; piece <= 9; ++piece) {
        TextSource source(saved(text), piece);
        RowReader rows({source, "list"}, {}, Needs::signature);
        CHECK(all_rows(rows) == "4@60=a;\"\u00e9\r\n\U0001f600\"|6@" + std::to_string(2 * text.find(u"b;")) +
                                    "=b;\"open|7@" + std::to_string(2 * text.find(u"c;")) + "=c;d|");
    }
}

TEST_CASE("a file that ends before its size gives an error, and not half a row") {
    TextSource source("{\"id\":1}\n{\"id\":2}", 100);
    ListInput input(source, "list");
    input.size = 100;
    RowReader rows(input, {}, Needs::message);
    Row row;
    CHECK(rows.next(row, {}) == Got::one);
    CHECK_THAT(error_of([&] { rows.next(row, {}); }), contains("list shrank"));
}

TEST_CASE("plain lines keep their spaces, end in any way, and may be too long") {
    for (std::size_t piece = 1; piece <= 40; ++piece) {
        CHECK(plain_rows(" a \r\n\r\nb\rc\n123456789012345678901\r\n12345678\n\n{\"d\"", piece) ==
              "1@0= a |3@7=b|4@9=c|5@11=(too long)|6@34=12345678|8@44={\"d\"|");
    }
    CHECK_THAT(error_of([] { plain_rows("\r\n\n", 9); }), contains("scans is empty"));
}

TEST_CASE("a line of spaces is no row, and what gives no row holds up no answer") {
    CHECK(plain_rows("a\n \t \nb", 99) == "1@0=a|3@6=b|");
    for (const char filling : {'x', '\n'}) {
        const std::string text = "a\n" + std::string(3 << 20, filling);
        TextSource source(text, SIZE_MAX);
        PlainLines rows({source, "scans"}, 8);
        static_cast<void>(all_rows(rows));
        Row row;
        CHECK(rows.next(row, {}) == Got::nothing_yet);
    }
}

TEST_CASE("plain lines may be UTF-16, but a garbled start does not make them so") {
    CHECK(plain_rows(saved(u"\ufeffAB\r\nC"), 99) == "1@0=AB|2@10=C|");
    CHECK(plain_rows("\xef\xbb\xbfXY\n", 99) == "1@0=XY|");
    CHECK(plain_rows("\xff\xfe junk\nAB\n", 99) == "1@0=\xff\xfe junk|2@8=AB|");
}

}  // namespace
}  // namespace edhs::list
