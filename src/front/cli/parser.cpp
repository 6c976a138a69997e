// Finds the command that the first words name, and turns its description alone into a CLI11 parser.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"

namespace edhs::cli {
namespace {

/// CLI11's own conversion would read 010 as octal and wrap negative numbers.
std::uint64_t parse_number(const Argument& argument, const std::string& text) {
    std::uint64_t number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, problem] = std::from_chars(text.data(), end, number);
    if (problem != std::errc{} || stop != end || number < argument.least || number > argument.most) {
        throw Error(ErrorKind::bad_argument,
                    argument.names + " takes a whole number from " + std::to_string(argument.least) + " to " +
                        std::to_string(argument.most) + ", not " + quoted_text(text));
    }
    return number;
}

/// CLI11 splits "[a,b]" as a list, and gives "--context=" the next word for its value. It leaves both alone
/// if they end in a NUL, which no real argument can hold, and which `store` takes off again.
std::string guarded(std::string word) {
    if (word.ends_with(']') || word.ends_with('=')) word.push_back('\0');
    return word;
}

void store(const Argument& argument, std::string text) {
    if (text.ends_with('\0')) text.pop_back();
    if (!argument.choices.empty()) index_of_name(argument.choices, text, argument.names);
    if (bool* const* flag = std::get_if<bool*>(&argument.target)) {
        **flag = true;
    } else if (Text* const* one = std::get_if<Text*>(&argument.target)) {
        **one = std::move(text);
    } else if (Texts* const* many = std::get_if<Texts*>(&argument.target)) {
        (*many)->push_back(std::move(text));
    } else {
        *std::get<Number*>(argument.target) = parse_number(argument, text);
    }
}

const CLI::Option* add_argument(CLI::App& parser, const Argument& argument) {
    if (std::holds_alternative<bool*>(argument.target)) {
        return parser.add_flag(argument.names)->disable_flag_override();
    }
    // The callback makes CLI11 count the values. They are stored from `results`, which it never rewrites.
    CLI::Option* option = parser.add_option(argument.names, [](const CLI::results_t&) { return true; });
    option->required(argument.required);
    if (std::holds_alternative<Texts*>(argument.target)) {
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        if (argument.is_positional()) option->expected(1, -1)->allow_extra_args();
    }
    return option;
}

Error usage_error(const std::string& cause, const CLI::App& parser) {
    return Error(ErrorKind::bad_argument, cause, "see '" + parser.get_name() + " --help'");
}

/// Status 0 says that all was done, so a stray -h must not give it, least of all from a file's name.
bool is_only(Words words, std::string_view word) { return words.size() == 1 && words[0] == word; }
bool asks_for_help(Words words) { return is_only(words, "-h") || is_only(words, "--help"); }

Exit answer(std::string_view text) {
    print(text);
    return Exit::ok;
}

void parse(CLI::App& parser, Words words) {
    Texts reversed;
    for (auto word = words.rbegin(); word != words.rend(); ++word) reversed.push_back(guarded(*word));
    try {
        parser.parse(std::move(reversed));
    } catch (const CLI::Success&) {
        throw usage_error("-h, --help and --version must stand alone, and nothing was done", parser);
    } catch (const CLI::ParseError& error) {
        throw usage_error(error.what(), parser);
    }
}

Exit run_command(Command& command, const Usage& usage, Words words) {
    if (asks_for_help(words)) return answer(command_help(usage));
    CLI::App parser("", usage.call());
    std::vector<const CLI::Option*> options;
    options.reserve(usage.arguments.size());
    for (const Argument& argument : usage.arguments) options.push_back(add_argument(parser, argument));
    parse(parser, words);
    for (std::size_t i = 0; i < options.size(); ++i) {
        for (const std::string& text : options[i]->results()) store(usage.arguments[i], text);
    }
    return command.run();
}

/// Answers words that name no command of `group` ("" for the program): with its help, or with an error.
Exit run_menu(const std::string& group, const std::vector<Usage>& usages, Words words) {
    if (asks_for_help(words)) return answer(group_help(group, usages));
    if (group.empty() && is_only(words, "--version")) return answer("edhs " EDHS_VERSION "\n");
    CLI::App parser("", group.empty() ? "edhs" : "edhs " + group);
    if (group.empty()) parser.set_version_flag("--version", EDHS_VERSION);
    if (!words.empty() && words[0][0] != '-') {
        throw usage_error("there is no command " + quoted_text(words[0]), parser);
    }
    parse(parser, words);
    throw usage_error("no command was given", parser);
}

}  // namespace

Exit run_alone(Command& command, Words words) {
    Usage usage;
    command.describe(usage);
    if (is_only(words, "--version")) return answer(usage.call() + " " EDHS_VERSION "\n");
    return run_command(command, usage, words);
}

Exit run_named(const Commands& commands, Words words) {
    const auto word_is = [&](std::size_t i, const std::string& text) {
        return i < words.size() && words[i] == text;
    };
    std::vector<Usage> usages;
    std::string named_group;
    for (const auto& command : commands) {
        Usage& usage = usages.emplace_back();
        command->describe(usage);
        const std::string group = usage.group();
        if (!group.empty()) {
            if (!word_is(0, group)) continue;
            named_group = group;
        }
        const std::size_t last = group.empty() ? 0 : 1;
        if (word_is(last, usage.last_word())) return run_command(*command, usage, words.subspan(last + 1));
    }
    return run_menu(named_group, usages, words.subspan(named_group.empty() ? 0 : 1));
}

}  // namespace edhs::cli
