// Finds the command that the first words name, and turns its description alone into a CLI11 parser.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "edhs/text.hpp"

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
        return parser.add_flag(argument.names, argument.help)->disable_flag_override();
    }
    std::string help = argument.help;
    for (std::size_t i = 0; i < argument.choices.size(); ++i) {
        help.append(i == 0 ? "\none of: " : ", ").append(argument.choices[i]);
    }
    // The callback makes CLI11 count the values. They are stored from `results`, which it never rewrites.
    CLI::Option* option = parser.add_option(
        argument.names, [](const CLI::results_t&) { return true; }, help);
    option->required(argument.required)->type_name(argument.value);
    if (std::holds_alternative<Texts*>(argument.target)) {
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        if (argument.is_positional()) option->expected(1, -1)->allow_extra_args();
    }
    return option;
}

std::string examples_text(const Texts& examples) {
    std::string text = examples.size() == 1 ? "Example:" : "Examples:";
    for (const std::string& example : examples) text += "\n  " + example;
    return text;
}

Error usage_error(const std::string& cause, const CLI::App& parser) {
    return Error(ErrorKind::bad_argument, cause, "see '" + parser.get_name() + " --help'");
}

/// Returns false if the words asked for the help or the version, which is then printed.
bool parse(CLI::App& parser, std::span<const char* const> words) {
    Texts reversed;
    for (auto word = words.rbegin(); word != words.rend(); ++word) reversed.push_back(guarded(*word));
    try {
        parser.parse(std::move(reversed));
        return true;
    } catch (const CLI::Success& request) {
        // Status 0 says that all was done, so a stray -h must not give it, least of all from a file's name.
        constexpr std::string_view kRequests[] = {"-h", "--help", "--version"};
        if (words.size() != 1 || std::ranges::count(kRequests, std::string_view(words[0])) == 0) {
            throw usage_error("-h, --help and --version must stand alone, and nothing was done", parser);
        }
        std::ostringstream text;
        parser.exit(request, text, text);
        print(text.str());
        return false;
    } catch (const CLI::ParseError& error) {
        throw usage_error(error.what(), parser);
    }
}

Exit run_command(Command& command, const Usage& usage, std::span<const char* const> words) {
    CLI::App parser(usage.summary, "edhs " + usage.name);
    parser.footer((usage.details.empty() ? "" : usage.details + "\n\n") + examples_text(usage.examples));
    std::vector<const CLI::Option*> options;
    options.reserve(usage.arguments.size());
    for (const Argument& argument : usage.arguments) options.push_back(add_argument(parser, argument));
    if (!parse(parser, words)) return Exit::ok;
    for (std::size_t i = 0; i < options.size(); ++i) {
        for (const std::string& text : options[i]->results()) store(usage.arguments[i], text);
    }
    return command.run();
}

/// Answers words that name no command of `group` ("" for the program): with its help, or with an error.
Exit run_menu(const std::string& group, const std::vector<Usage>& usages,
              std::span<const char* const> words) {
    CLI::App parser(group_summary(group), group.empty() ? "edhs" : "edhs " + group);
    Texts names, examples;
    for (const Usage& usage : usages) {
        const bool member = usage.group() == group;
        const std::string name = member ? usage.last_word() : usage.group();
        if (!(member || group.empty()) || std::count(names.begin(), names.end(), name) != 0) continue;
        parser.add_subcommand(name, member ? usage.summary : group_summary(name));
        names.push_back(name);
        examples.push_back(usage.examples.at(0));
    }
    if (group.empty()) {
        parser.set_version_flag("--version", "edhs " EDHS_VERSION);
        parser.footer(examples_text({std::string(kProgramExample)}) +
                      "\n\nExit status: " + std::string(kExitStatuses));
    } else {
        parser.footer(examples_text(examples));
    }
    if (!words.empty() && words[0][0] != '-') {
        throw usage_error("there is no command " + quoted_text(words[0]), parser);
    }
    if (!parse(parser, words)) return Exit::ok;
    throw usage_error("no command was given", parser);
}

}  // namespace

Exit parse_and_run(int argc, const char* const* argv) {
    const auto words = std::span(argv, static_cast<std::size_t>(argc)).subspan(argc > 0 ? 1 : 0);
    const auto word_is = [&](std::size_t i, const std::string& text) {
        return i < words.size() && words[i] == text;
    };
    std::vector<Usage> usages;
    std::string named_group;
    for (const auto& command : all_commands()) {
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
