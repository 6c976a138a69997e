#include "stream/json.hpp"

#include <utf8/unchecked.h>
#include <array>
#include <bit>
#include <cstring>
#include <iterator>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/compiler.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "edhs/error.hpp"

namespace edhs::stream {
namespace {

/// The first place from `at` on that holds a quote, a backslash, a control character or a byte above 127; or
/// else the end. It tests sixteen bytes at once.
EDHS_INLINE std::size_t skip_plain_ascii(std::string_view text, std::size_t at) {
    const auto is_special = [](auto each) { return (each < ' ') | (each == '"') | (each == '\\'); };
    for (; text.size() - at >= 16; at += 16) {
        signed char bytes __attribute__((vector_size(16)));
        std::memcpy(&bytes, text.data() + at, 16);
#ifdef __SSE2__
        const auto found = static_cast<unsigned>(_mm_movemask_epi8(__m128i(is_special(bytes))));
        if (found != 0) return at + static_cast<std::size_t>(std::countr_zero(found));
#else
        const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2> >(is_special(bytes));
        if ((low | high) == 0) continue;
        return at +
               static_cast<std::size_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
#endif
    }
    while (at < text.size() && is_special(static_cast<signed char>(text[at])) == 0) ++at;
    return at;
}

class JsonParser {
public:
    JsonParser(std::string_view text, ParsedRow& out) : text_(text), out_(out) {}

    void parse() {
        skip_space();
        if (peek() == '[') throw json_array_error();
        if (!take('{')) throw Error(ErrorKind::malformed, "not a JSON object");
        object(1);
        skip_space();
        if (at_ != text_.size()) fail("text after the object");
    }

    void parse_container() { value(0); }

private:
    [[noreturn]] void fail(const std::string& what) const {
        if (at_ >= text_.size())
            throw Error(ErrorKind::malformed, "bad JSON: the line ends too soon",
                        "keep a record on one line");
        throw Error(ErrorKind::malformed, "bad JSON at byte " + std::to_string(at_ + 1) + ": " + what);
    }

    [[noreturn]] EDHS_NOINLINE static void exceed(const char* limit) { throw Error(ErrorKind::limit, limit); }

    [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    bool take(char expected) {
        if (peek() != expected) return false;
        ++at_;
        return true;
    }

    bool take(std::string_view expected) {
        if (!text_.substr(at_).starts_with(expected)) return false;
        at_ += expected.size();
        return true;
    }

    EDHS_INLINE void skip_space() {
        while (peek() <= ' ' && (take(' ') || take('\t') || take('\r') || take('\n'))) {
        }
    }

    /// Calls `item` for each item up to `closer`.
    template <class Item>
    void items(unsigned depth, char closer, Item item) {
        if (depth > kMaxJsonDepth) exceed("JSON nested deeper than the limit of 64");
        skip_space();
        if (take(closer)) return;
        do {
            skip_space();
            item();
            skip_space();
        } while (take(','));
        if (!take(closer)) fail(std::string("expected ',' or '") + closer + "'");
    }

    void object(unsigned depth) {
        items(depth, '}', [&] {
            if (!take('"')) fail("expected a name in double quotes");
            const std::string_view name = string();
            skip_space();
            if (!take(':')) fail("expected ':'");
            skip_space();
            keep(name, take('"') ? Member{{}, string(), Member::Kind::string} : value(depth), depth);
        });
    }

    EDHS_INLINE void keep(std::string_view name, const Member& member, unsigned depth) {
        if (depth > 1) return;
        if (out_.members.size() == out_.most_members) exceed("more fields than the limit of 16384");
        Member& kept = out_.members.emplace_back();
        kept.name = name;
        kept.text = member.text;
        kept.kind = member.kind;
    }

    Member value(unsigned depth) {
        if (take('"')) return {{}, string(), Member::Kind::string};
        const std::size_t start = at_;
        Member::Kind kind = Member::Kind::container;
        if (take('{')) {
            object(depth + 1);
        } else if (take('[')) {
            items(depth + 1, ']', [&] { keep({}, value(depth + 1), depth + 1); });
        } else if (take("null")) {
            kind = Member::Kind::null;
        } else if (take("true") || take("false")) {
            kind = Member::Kind::truth;
        } else {
            number();
            kind = Member::Kind::number;
        }
        return {{}, text_.substr(start, at_ - start), kind};
    }

    void number() {
        const auto digits = [this](const char* otherwise) {
            const std::size_t start = at_;
            while (peek() >= '0' && peek() <= '9') ++at_;
            if (at_ == start) fail(otherwise);
        };
        take('-');
        if (!take('0')) digits("expected a value");
        if (take('.')) digits("expected a digit");
        if (take('e') || take('E')) {
            if (!take('+')) take('-');
            digits("expected a digit");
        }
    }

    /// From after the opening quote. Only a string with escapes is copied.
    EDHS_INLINE std::string_view string() {
        const std::size_t start = at_;
        const std::size_t end = skip_plain_ascii(text_, start);
        if (end == text_.size() || text_[end] != '"') return any_string();
        at_ = end + 1;
        return {text_.data() + start, end - start};
    }

    EDHS_NOINLINE std::string_view any_string() {
        const std::string_view run = unescaped_run();
        if (take('"')) return run;
        const std::size_t start = out_.unescaped.size();
        for (out_.unescaped += run; !take('"'); out_.unescaped += unescaped_run()) {
            if (!take('\\')) fail("a control character in a string");
            utf8::unchecked::append(escape(), std::back_inserter(out_.unescaped));
        }
        return std::string_view(out_.unescaped).substr(start);
    }

    std::string_view unescaped_run() {
        const std::size_t start = at_;
        while (at_ = skip_plain_ascii(text_, at_), static_cast<std::uint8_t>(peek()) >= 0x80) {
            const std::size_t size = first_character(text_.substr(at_)).size;
            if (size == 0) fail("the text is not UTF-8");
            at_ += size;
        }
        return text_.substr(start, at_ - start);
    }

    char32_t escape() {
        if (!take('u')) {
            const std::size_t which = std::string_view("\"\\/bfnrt").find(peek());
            if (which == std::string_view::npos) fail("an unknown escape");
            ++at_;
            return static_cast<char32_t>("\"\\/\b\f\n\r\t"[which]);
        }
        const char32_t first = code_unit();
        if (first < 0xd800 || first > 0xdfff) return first;
        const char32_t second = first < 0xdc00 && take("\\u") ? code_unit() : 0;
        if (second < 0xdc00 || second > 0xdfff) fail("half of a surrogate pair");
        return 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
    }

    char32_t code_unit() {
        std::uint8_t bytes[2];
        if (!decode_hex(text_.substr(at_, 4), bytes)) fail("expected four hex digits");
        at_ += 4;
        return char32_t{bytes[0]} << 8 | bytes[1];
    }

    std::string_view text_;
    std::size_t at_ = 0;
    ParsedRow& out_;
};

}  // namespace

Error json_array_error() {
    return Error(ErrorKind::malformed, "a JSON array, not an object", "write one object a line: jq -c '.[]'");
}

void parse_json_object(std::string_view text, ParsedRow& out) {
    out.reset(text);
    JsonParser(text, out).parse();
}

void parse_json_container(std::string_view text, ParsedRow& out) {
    out.reset(text);
    JsonParser(text, out).parse_container();
}

}  // namespace edhs::stream
