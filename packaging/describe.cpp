// Usage: edhs_describe MANUAL BASH ZSH FISH [GATE_MANUAL]. The build runs it; it is not installed.
#include "describe.hpp"

#include "edhs/files.hpp"
#include "gate/serve.hpp"

namespace edhs::cli {

Texts split(const std::string& text, char separator) {
    Texts parts(1);
    for (const char c : text) c == separator ? void(parts.emplace_back()) : parts.back().push_back(c);
    return parts;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

}  // namespace edhs::cli

int main(int argc, char** argv) {
    using namespace edhs::cli;
    if (argc < 5) return 2;
    const Commands commands = all_commands();
    Usages usages;
    for (const auto& command : commands) command->describe(usages.emplace_back());
    for (const auto text_of : {manual_page, bash_completion, zsh_completion, fish_completion}) {
        edhs::write_file(*++argv, edhs::bytes_of(text_of(usages)));
    }
#ifdef EDHS_BUILD_GATE
    if (argc != 6) return 2;
    Usage gate;
    edhs::gate::make_serve()->describe(gate);
    edhs::write_file(*++argv, edhs::bytes_of(gate_manual_page(gate)));
#endif
}
