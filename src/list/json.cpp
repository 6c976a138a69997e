#include "list/json.hpp"

#include <bit>
#include <cstring>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "edhs/error.hpp"
#include "list/decoder.hpp"

namespace edhs::list {
namespace {

/// The first place from `at` on that holds a quote, a backslash, a control character or a byte above 127; or
/// else the end. It tests eight bytes at once: in x − n·0x0101…, the lowest byte below n is the first to turn
/// negative, and false alarms from its borrow come only after it.
std::size_t skip_plain_ascii(std::string_view text, std::size_t at) {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    for (;; at += 8) {
        std::uint64_t x = 0;
        if (text.size() - at >= 8) {
            std::memcpy(&x, text.data() + at, 8);
        } else {
            std::memcpy(&x, text.data() + at, text.size() - at);
        }
        const std::uint64_t special =
            (x | (x - 0x20 * kOnes) | ((x ^ '"' * kOnes) - kOnes) | ((x ^ '\\' * kOnes) - kOnes)) &
            0x80 * kOnes;
        if (special != 0) return at + static_cast<std::size_t>(std::countr_zero(special)) / 8;
    }
}

class JsonParser {
public:
    JsonParser(std::string_view text, ParsedRow& out) : text_(text), out_(out) {}

    void parse() {
        skip_space();
        if (peek() == '[') throw Error("a JSON array, not an object", "write one object a line: jq -c '.[]'");
        if (!take('{')) throw Error("not a JSON object");
        object(1);
        skip_space();
        if (at_ != text_.size()) fail("text after the object");
    }

private:
    [[noreturn]] void fail(const std::string& what) const {
        if (at_ >= text_.size()) throw Error("bad JSON: the line ends too soon", "keep a record on one line");
        throw Error("bad JSON at byte " + std::to_string(at_ + 1) + ": " + what);
    }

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

    void skip_space() {
        while (take(' ') || take('\t') || take('\r') || take('\n')) {
        }
    }

    /// Calls `item` for each item up to `closer`.
    template <class Item>
    void items(unsigned depth, char closer, Item item) {
        if (depth > kMaxJsonDepth) throw Error("JSON nested deeper than the limit of 64");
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
            Member member = value(depth);
            if (depth > 1) return;
            if (out_.members.size() == kMaxMembers) throw Error("more fields than the limit of 16384");
            member.name = name;
            out_.members.push_back(member);
        });
    }

    Member value(unsigned depth) {
        if (take('"')) return {{}, string(), Member::Kind::string};
        const std::size_t start = at_;
        Member::Kind kind = Member::Kind::other;
        if (take('{')) {
            object(depth + 1);
        } else if (take('[')) {
            items(depth + 1, ']', [&] { value(depth + 1); });
        } else if (take("null")) {
            kind = Member::Kind::null;
        } else if (!take("true") && !take("false")) {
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
    std::string_view string() {
        const std::string_view run = unescaped_run();
        if (take('"')) return run;
        const std::size_t start = out_.unescaped.size();
        for (out_.unescaped += run; !take('"'); out_.unescaped += unescaped_run()) {
            if (!take('\\')) fail("a control character in a string");
            append_utf8(out_.unescaped, escape());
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
        if (!is_high_surrogate(first) && !is_low_surrogate(first)) return first;
        const char32_t second = is_high_surrogate(first) && take("\\u") ? code_unit() : 0;
        if (!is_low_surrogate(second)) fail("half of a surrogate pair");
        return join_surrogates(first, second);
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

void parse_json_object(std::string_view text, ParsedRow& out) {
    out.reset(text);
    JsonParser(text, out).parse();
}

}  // namespace edhs::list
