#include "payload/scanner_faults.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "edhs/error.hpp"

namespace edhs {
namespace {

constexpr std::size_t kFewestDigits = 135;  // Of a payload.

/// Whether `text` ends as base10 does when the digits' keys give other characters: ten of them, over and
/// over.
bool is_digits_in_another_layout(std::string_view text) {
    std::vector<char32_t> typed;
    text.remove_prefix(text.size() - std::min(text.size(), 4 * kFewestDigits));
    while (!text.empty()) {
        const auto [code, size] = first_character(text);
        typed.push_back(size != 0 ? code : static_cast<unsigned char>(text.front()));
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    if (typed.size() < kFewestDigits) return false;
    const std::set<char32_t> distinct(typed.end() - kFewestDigits, typed.end());
    const auto is_digit = [](char32_t code) { return code >= '0' && code <= '9'; };
    return distinct.size() == 10 && std::ranges::none_of(distinct, is_digit);
}

}  // namespace

void refuse_stray_character(std::string_view text) {
    const auto is_digit = [](char each) { return each >= '0' && each <= '9'; };
    if (text.size() <= kFewestDigits || (is_digit(text.front()) && is_digit(text.back()))) return;
    if (!std::ranges::all_of(text.substr(1, text.size() - 2), is_digit)) return;
    const std::string_view stray = text.substr(is_digit(text.front()) ? text.size() - 1 : 0, 1);
    throw Error(ErrorKind::malformed,
                "the stray character " + quoted_text(stray) + " stands beside its digits",
                "scan it again; if that recurs, turn off the scanner's prefix and suffix");
}

void blame_scanner(std::string_view text) {
    if (text.starts_with("]Q")) {
        throw Error(ErrorKind::malformed,
                    "it begins with the scanner's symbology prefix " + quoted_text(text.substr(0, 3)),
                    "turn off the scanner's AIM identifier, or code ID");
    }
    if (is_digits_in_another_layout(text)) {
        throw Error(ErrorKind::malformed, "its digits were typed in another keyboard layout",
                    "set the scanner to this computer's keyboard layout, and scan it again");
    }
}

}  // namespace edhs
