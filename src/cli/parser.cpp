// Turns the commands' descriptions into a CLI11 parser.
#include <CLI/CLI.hpp>
#include <charconv>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"

namespace edhs::cli {
namespace {

/// CLI11's own conversion would read 010 as octal and wrap negative numbers.
std::uint64_t parse_number(const Argument& argument, const std::string& text) {
    std::uint64_t number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, problem] = std::from_chars(text.data(), end, number);
    if (problem != std::errc{} || stop != end || number < argument.least || number > argument.most) {
        throw Error(argument.names + " takes a whole number from " + std::to_string(argument.least) + " to " +
                    std::to_string(argument.most) + ", not " + quoted_text(text));
    }
    return number;
}

void store(const Argument& argument, const std::string& text) {
    if (!argument.choices.empty()) index_of_name(argument.choices, text, argument.names);
    if (Text* const* one = std::get_if<Text*>(&argument.target)) {
        **one = text;
    } else if (Texts* const* many = std::get_if<Texts*>(&argument.target)) {
        (*many)->push_back(text);
    } else {
        *std::get<Number*>(argument.target) = parse_number(argument, text);
    }
}

void add_argument(CLI::App& app, const Argument& argument) {
    if (bool* const* flag = std::get_if<bool*>(&argument.target)) {
        app.add_flag(argument.names, **flag, argument.help)->disable_flag_override();
        return;
    }
    std::string help = argument.help;
    for (std::size_t i = 0; i < argument.choices.size(); ++i) {
        help.append(i == 0 ? "\none of: " : ", ").append(argument.choices[i]);
    }
    const auto store_all = [argument](const CLI::results_t& results) {
        for (const std::string& text : results) store(argument, text);
        return true;
    };
    CLI::Option* option = app.add_option(argument.names, store_all, help);
    option->required(argument.required)->type_name(argument.value);
    if (!std::holds_alternative<Texts*>(argument.target)) return;
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);

    if (argument.is_positional()) option->expected(1, -1)->allow_extra_args();
}

std::string examples_text(const Texts& examples) {
    std::string text = examples.size() == 1 ? "Example:" : "Examples:";
    for (const std::string& example : examples) text += "\n  " + example;
    return text;
}

/// The parser of `group` ("" for the program), made at the first of its commands, whose example it borrows.
CLI::App& group_parser(CLI::App& app, const std::string& group, const Usage& first) {
    if (group.empty()) return app;
    const auto found = app.get_subcommands([&](CLI::App* sub) { return sub->get_name() == group; });
    if (!found.empty()) return *found.front();
    CLI::App* parser = app.add_subcommand(group, group_summary(group));
    parser->require_subcommand(1)->footer(examples_text(first.examples));
    return *parser;
}

CLI::App& add_command(CLI::App& app, Command& command) {
    Usage usage;
    command.describe(usage);
    const std::size_t space = usage.name.find(' ');
    const std::string group = space == std::string::npos ? "" : usage.name.substr(0, space);
    CLI::App& parser =
        *group_parser(app, group, usage).add_subcommand(usage.name.substr(space + 1), usage.summary);
    parser.footer((usage.details.empty() ? "" : usage.details + "\n\n") + examples_text(usage.examples));
    for (const Argument& argument : usage.arguments) add_argument(parser, argument);
    return parser;
}

}  // namespace

Exit parse_and_run(int argc, const char* const* argv) {
    CLI::App app(group_summary(""), "edhs");
    app.set_version_flag("--version", "edhs " EDHS_VERSION);
    app.require_subcommand(0, 1);
    app.footer(examples_text(
                   {"edhs keygen -o alice && edhs sign -k alice.key file && edhs verify -p alice.pub file"}) +
               "\n\nExit status: 0 done or valid; 1 a signature is invalid; 2 bad usage or input.");

    const Commands commands = all_commands();
    std::vector<CLI::App*> parsers;
    parsers.reserve(commands.size());
    for (const auto& command : commands) parsers.push_back(&add_command(app, *command));

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text, text);
        print(text.str());
        return Exit::ok;
    } catch (const CLI::ParseError& error) {
        std::string path = "edhs";
        for (const CLI::App* at = &app; !at->get_subcommands().empty(); path += " " + at->get_name()) {
            at = at->get_subcommands().front();
        }
        throw Error(error.what(), "see '" + path + " --help'");
    }
    for (std::size_t i = 0; i < commands.size(); ++i) {
        if (parsers[i]->parsed()) return commands[i]->run();
    }
    throw Error("no command was given", "see 'edhs --help'");
}

}  // namespace edhs::cli
