#include "cli/help.hpp"

#include <algorithm>
#include <utility>

namespace edhs::cli {
namespace {

constexpr std::size_t kHelpWidth = 100;
constexpr std::size_t kHelpColumn = 30;

/// `text` in lines that fit the width, all but the first after `indent` spaces.
std::string wrapped(std::string_view text, std::size_t indent) {
    const std::size_t room = kHelpWidth - indent;
    std::string lines;
    for (;;) {
        const std::size_t end =
            std::min(text.find('\n'), text.size() > room ? text.rfind(' ', room) : text.npos);
        lines.append(text.substr(0, end)).append("\n");
        if (end == text.npos) return lines;
        lines.append(indent, ' ');
        text.remove_prefix(end + 1);
    }
}

/// A lone line break is the source's, and no part of the text.
std::string flowed(std::string text) {
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
        if (text[i] == '\n' && text[i - 1] != '\n' && text[i + 1] != '\n') text[i] = ' ';
    }
    return text;
}

std::string help_row(const std::string& term, const std::string& meaning) {
    std::string row = "  " + term;
    if (row.size() >= kHelpColumn) return row + "\n" + help_row("", meaning);
    row.resize(kHelpColumn, ' ');
    return row + wrapped(meaning, kHelpColumn);
}

std::string options_heading() {
    return "\nOptions:\n" + help_row("-h,--help", "Print this help message and exit");
}

std::string examples_text(const Texts& examples) {
    std::string text = examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n";
    for (const std::string& example : examples) text += "  " + example + "\n";
    return text;
}

}  // namespace

std::string command_help(const Usage& usage) {
    std::string synopsis = "Usage: " + usage.call() + " [OPTIONS]", positionals, options;
    for (const Argument& argument : usage.arguments) {
        std::string meaning = argument.help;
        for (std::size_t i = 0; i < argument.choices.size(); ++i) {
            meaning.append(i == 0 ? "\none of: " : ", ").append(argument.choices[i]);
        }
        if (argument.is_positional()) {
            const std::string term =
                argument.names + (std::holds_alternative<Texts*>(argument.target) ? "..." : "");
            synopsis += argument.required ? " " + term : " [" + term + "]";
            positionals += help_row(term, meaning);
        } else {
            const std::string value = argument.value.empty() ? "" : " " + argument.value;
            options += help_row(argument.names + value + (argument.required ? " REQUIRED" : ""), meaning);
        }
    }
    return usage.summary + "\n" + synopsis + "\n" + (positionals.empty() ? "" : "\nPositionals:\n") +
           positionals + options_heading() + options +
           (usage.details.empty() ? "" : "\n" + wrapped(flowed(usage.details), 0)) +
           examples_text(usage.examples);
}

std::string group_help(const std::string& group) {
    std::string text = group_summary(group) + "\nUsage: edhs " + (group.empty() ? "" : group + " ") +
                       "[OPTIONS] [SUBCOMMAND]\n" + options_heading();
    if (group.empty()) text += help_row("--version", "Print the version and exit");
    Texts names, examples;
    std::string_view heading;
    for (const NamedCommand& named : command_table()) {
        const std::unique_ptr<Command> command = named.make();
        Usage usage;
        command->describe(usage);
        const bool member = usage.group() == group;
        const std::string name = member ? usage.last_word() : usage.group();
        if (!(member || group.empty()) || std::ranges::count(names, name) != 0) continue;
        const std::string_view task = group.empty() ? named.task : "Subcommands";
        if (std::exchange(heading, task) != task) text.append("\n").append(task).append(":\n");
        text += help_row(name, member ? usage.summary : group_summary(name));
        names.push_back(name);
        examples.push_back(usage.examples.at(0));
    }
    if (!group.empty()) return text + examples_text(examples);
    return text + examples_text({std::string(kProgramExample)}) +
           "\nExit status: " + std::string(kExitStatuses) + "\n";
}

}  // namespace edhs::cli
