// Finds the command that the first words name, and runs it or prints its help.
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"

namespace edhs::cli {
namespace {

/// Status 0 says that all was done, so a stray -h must not give it, least of all from a file's name.
bool is_only(Words words, std::string_view word) { return words.size() == 1 && words[0] == word; }
bool asks_for_help(Words words) { return is_only(words, "-h") || is_only(words, "--help"); }

Exit answer(std::string_view text) {
    print(text);
    return Exit::ok;
}

Exit run_command(Command& command, Words words) {
    Usage usage;
    command.describe(usage);
    if (asks_for_help(words)) return answer(command_help(usage));
    if (usage.name.empty() && is_only(words, "--version"))
        return answer(usage.call() + " " EDHS_VERSION "\n");
    store_arguments(usage, words);
    return command.run();
}

/// Answers words that name no command of `group` ("" for the program): with its help, or with an error.
Exit run_menu(const std::string& group, Words words) {
    if (asks_for_help(words)) return answer(group_help(group));
    if (group.empty() && is_only(words, "--version")) return answer("edhs " EDHS_VERSION "\n");
    const std::string call = group.empty() ? "edhs" : "edhs " + group;
    if (words.empty()) throw usage_error("no command was given", call);
    if (words[0][0] == '-') throw unknown_option(words[0], call);
    throw usage_error("there is no command " + quoted_text(words[0]), call);
}

}  // namespace

Exit run_alone(Command& command, Words words) { return run_command(command, words); }

Exit run_named(Words words) {
    const auto word_is = [&](std::size_t i, std::string_view text) {
        return i < words.size() && words[i] == text;
    };
    std::string group;
    for (const auto& [name, make, task] : command_table()) {
        const std::size_t space = name.find(' ');
        if (!word_is(0, name.substr(0, space))) continue;
        if (space == name.npos) return run_command(*make(), words.subspan(1));
        if (word_is(1, name.substr(space + 1))) return run_command(*make(), words.subspan(2));
        group = words[0];
    }
    return run_menu(group, words.subspan(group.empty() ? 0 : 1));
}

}  // namespace edhs::cli
