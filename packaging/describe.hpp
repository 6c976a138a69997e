// The manual page and the shells' completions, written from the descriptions that also make the parser.
#pragma once

#include "cli/command.hpp"

namespace edhs::cli {

using Usages = std::vector<Usage>;

std::string manual_page(const Usages& usages);
std::string gate_manual_page(const Usage& usage);
std::string bash_completion(const Usages& usages);
std::string zsh_completion(const Usages& usages);
std::string fish_completion(const Usages& usages);

inline bool takes_value(const Argument& argument) { return !std::holds_alternative<bool*>(argument.target); }
inline bool repeats(const Argument& argument) { return std::holds_alternative<Texts*>(argument.target); }

Texts split(const std::string& text, char separator);
std::string replaced(std::string text, std::string_view from, std::string_view to);

template <class Range>
std::string joined(const Range& texts, std::string_view separator) {
    std::string result;
    for (const auto& text : texts) result.append(result.empty() ? "" : separator).append(text);
    return result;
}

}  // namespace edhs::cli
