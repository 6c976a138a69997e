// What a JSON object and a row of a table have in common: named values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace edhs::stream {

struct Member {
    enum class Kind : std::uint8_t {
        string,
        number,
        null,
        truth,
        container,  ///< An array or an object.
        cell,       ///< Of a table, where an empty one may stand for no value. It may not be UTF-8.
    };

    std::string_view name;
    std::string_view text;  ///< What a string or a cell holds; any other value as it was written.
    Kind kind;
    bool is_quoted = false;  ///< For a cell.

    [[nodiscard]] bool is_text() const { return kind == Kind::string || kind == Kind::cell; }
    /// Whether it is a cell that begins with a space, which may be padding or follow a comma in its text.
    [[nodiscard]] bool is_padded() const { return kind == Kind::cell && !is_quoted && text.starts_with(' '); }
    [[nodiscard]] bool is_absent() const {
        return kind == Kind::null || (kind == Kind::cell && text.empty());
    }
};

using Members = std::span<const Member>;

/// The most members of an object, or columns of a table; as many as a spreadsheet has.
inline constexpr std::size_t kMaxMembers = 16384;

/// What a parser fills. The members point into its input, or into `unescaped`.
struct ParsedRow {
    std::vector<Member> members;
    std::string unescaped;
    std::size_t most_members = kMaxMembers;

    /// Empties it, and makes room so that unescaping `input` never moves what was unescaped before.
    void reset(std::string_view input) {
        members.clear();
        unescaped.clear();
        if (unescaped.capacity() < input.size()) unescaped.reserve(input.size());
    }
};

/// `text` without blanks at either end.
constexpr std::string_view trim_blanks(std::string_view text) {
    const auto is_blank = [](char character) { return character == ' ' || character == '\t'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Of ASCII letters alone, whatever the locale.
constexpr char in_lower_case(char character) {
    return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
}

inline std::string in_lower_case(std::string_view text) {
    std::string lower(text);
    for (char& character : lower) character = in_lower_case(character);
    return lower;
}

}  // namespace edhs::stream
