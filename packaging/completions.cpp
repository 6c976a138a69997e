#include <map>

#include "describe.hpp"

namespace edhs::cli {
namespace {

/// For the program ("") and each group, the words that may come next, with their summaries.
using Menus = std::map<std::string, std::map<std::string, std::string>>;

Menus menus_of(const Usages& usages) {
    Menus menus;
    for (const Usage& usage : usages) {
        menus[usage.group()][usage.last_word()] = usage.summary;
        if (!usage.group().empty()) menus[""][usage.group()] = group_summary(usage.group());
    }
    return menus;
}

enum class Value : std::uint8_t { text, choice, file, folder };

Value value_of(const Argument& argument) {
    if (!argument.choices.empty()) return Value::choice;
    if (argument.value == "DIR") return Value::folder;
    if (argument.is_positional()) return Value::file;
    for (const char* name : {"FILE", "OUT", "IMAGE", "DEVICE"}) {
        if (argument.value == name) return Value::file;
    }
    return Value::text;
}

std::string first_line(const std::string& text) { return split(text, '\n').front(); }

/// In single quotes, for bash and zsh.
std::string shell_word(const std::string& text) { return "'" + replaced(text, "'", "'\\''") + "'"; }

std::string fish_word(const std::string& text) {
    return "'" + replaced(replaced(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string bash_case(const Usage& usage) {
    std::string options = "--help", values;
    for (const Argument& argument : usage.arguments) {
        if (argument.is_positional()) continue;
        options += " " + replaced(argument.names, ",", " ");
        const Value value = value_of(argument);
        if (!takes_value(argument)) continue;
        values += "        " + replaced(argument.names, ",", "|") + ") " +
                  (value == Value::file     ? "compopt -o default; return"
                   : value == Value::folder ? "compopt -o dirnames; return"
                                            : "words=" + shell_word(joined(argument.choices, " "))) +
                  " ;;\n";
    }
    return "    " + shell_word(usage.name + " ") + "*)\n        case $previous in\n" + values +
           "        *) [[ $current == -* ]] || { compopt -o default; return; }\n           words=" +
           shell_word(options) + " ;;\n        esac ;;\n";
}

std::string zsh_specifications(const Argument& argument) {
    const Value value = value_of(argument);
    const std::string action = value == Value::choice   ? "(" + joined(argument.choices, " ") + ")"
                               : value == Value::file   ? "_files"
                               : value == Value::folder ? "_files -/"
                                                        : " ";
    const std::string star = repeats(argument) ? "*" : "";
    const std::string next = " \\\n            ";
    if (argument.is_positional()) return next + shell_word(star + ":" + argument.names + ":" + action);
    const std::string help =
        "[" + replaced(replaced(first_line(argument.help), "\\", "\\\\"), "]", "\\]") + "]";
    const std::string tail =
        takes_value(argument) ? help + ":" + replaced(argument.value, ":", "\\:") + ":" + action : help;
    std::string text;
    for (const std::string& name : split(argument.names, ',')) {
        const char* joint = !takes_value(argument) ? "" : name.starts_with("--") ? "=" : "+";
        text += next + shell_word(std::string(star).append(name).append(joint).append(tail));
    }
    return text;
}

std::string fish_flags(const Argument& argument) {
    std::string text;
    if (argument.is_positional()) return " -F";
    for (const std::string& name : split(argument.names, ',')) {
        text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (takes_value(argument)) {
        switch (value_of(argument)) {
            case Value::text: text += " -x"; break;
            case Value::choice: text += " -x -a " + fish_word(joined(argument.choices, " ")); break;
            case Value::file: text += " -r -F"; break;
            case Value::folder: text += " -x -a '(__fish_complete_directories)'"; break;
        }
    }
    return text + " -d " + fish_word(first_line(argument.help));
}

}  // namespace

std::string bash_completion(const Usages& usages) {
    std::string text = R"sh(# shellcheck shell=bash
_edhs() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} IFS=' ' words
    # bash makes three words of --option=value.
    if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
)sh";
    for (const auto& [group, menu] : menus_of(usages)) {
        std::string words = group.empty() ? "--help --version" : "--help";
        for (const auto& item : menu) words += " " + item.first;
        text += "    " + shell_word(group + " ") + ") words=" + shell_word(words) + " ;;\n";
    }
    for (const Usage& usage : usages) text += bash_case(usage);
    return text + R"sh(    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -F _edhs edhs
)sh";
}

std::string zsh_completion(const Usages& usages) {
    std::string text = "#compdef edhs\nlocal -a menu\ncase \"${(j: :)words[2,CURRENT-1]} \" in\n";
    for (const auto& [group, menu] : menus_of(usages)) {
        text += "    " + shell_word(group + " ") + ")\n        menu=(\n";
        for (const auto& item : menu)
            text += "            " + shell_word(item.first + ":" + item.second) + "\n";
        text += "        )\n        _describe command menu ;;\n";
    }
    for (const Usage& usage : usages) {
        const char* depth = usage.group().empty() ? "1" : "2";
        text += "    " + shell_word(usage.name + " ") + "*)\n        shift " + depth +
                " words; (( CURRENT -= " + depth + " ))\n        _arguments -S '--help[Print the help]'";
        for (const Argument& argument : usage.arguments) text += zsh_specifications(argument);
        text += " ;;\n";
    }
    return text + "esac\n";
}

std::string fish_completion(const Usages& usages) {
    std::string text =
        R"sh(# Whether the words before the cursor, after "edhs" and each followed by a space, match a pattern.
function __edhs_after
    string match -q -- $argv[1] (string join ' ' -- (commandline -opc)[2..] '' | string collect -a)
end
complete -c edhs -f -s h -l help -d 'Print the help'
complete -c edhs -f
)sh";
    const auto after = [](const std::string& pattern) {
        return "complete -c edhs -n \"__edhs_after '" + pattern + "'\"";
    };
    for (const auto& [group, menu] : menus_of(usages)) {
        for (const auto& item : menu) {
            text += after(group.empty() ? "" : group + " ") + " -a " + item.first + " -d " +
                    fish_word(item.second) + "\n";
        }
    }
    for (const Usage& usage : usages) {
        for (const Argument& argument : usage.arguments)
            text += after(usage.name + " *") + fish_flags(argument) + "\n";
    }
    return text;
}

}  // namespace edhs::cli
