#include "format/scan.hpp"

#include <cstring>

namespace edhs {

bool is_plain_text(std::string_view text) {
    return all_chars(text, [](char c) { return in_range(c, ' ', '~') | is_space(c); });
}

bool has_prefix(std::string_view text, std::string_view prefix) {
    if (text.size() < prefix.size()) return false;
    int difference = 0;
    for (std::size_t i = 0; i < prefix.size(); ++i) difference |= text[i] ^ prefix[i];
    return declassified(static_cast<unsigned>(difference == 0)) != 0;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (!has_prefix(text, prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::size_t find_marker(std::string_view text, std::string_view marker) {
    const auto first_four = [](const char* start) {
        std::uint32_t word = 0;
        std::memcpy(&word, start, sizeof word);
        return word;
    };
    for (std::size_t at = 0; at + marker.size() <= text.size(); ++at) {
        // This reveals no more than a search for a marker of four characters does.
        if (marker.size() >= 4 && declassified(first_four(&text[at]) != first_four(marker.data()))) continue;
        if (has_prefix(text.substr(at), marker)) return at;
    }
    return std::string_view::npos;
}

std::string_view trimmed_start(std::string_view text) {
    while (!text.empty() && declassified(is_space(text.front())) != 0) text.remove_prefix(1);
    return text;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && declassified(is_space(text.back())) != 0) text.remove_suffix(1);
    return trimmed_start(text);
}

std::string_view take_line(std::string_view& text) {
    text = trimmed_start(text);
    std::size_t end = 0;
    while (end < text.size() && declassified(is_char(text[end], '\n') | is_char(text[end], '\r')) == 0) ++end;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end);
    take_prefix(text, "\r");
    take_prefix(text, "\n");
    return line;
}

}  // namespace edhs
