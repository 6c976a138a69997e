#include <cstdio>

#include "base/text.hpp"
#include "describe.hpp"

namespace edhs::cli {
namespace {

/// `text` as one line of roff, in ASCII, that prints as it is written and can be pasted into a shell.
std::string roff(std::string_view text) {
    std::string line = text.starts_with('.') ? "\\&" : "";
    while (!text.empty()) {
        const auto [code, size] = first_character(text);
        switch (code) {
            case '\\': line += "\\e"; break;
            case '-': line += "\\-"; break;
            case '\'': line += "\\(aq"; break;
            case '^': line += "\\(ha"; break;
            case '~': line += "\\(ti"; break;
            case '\n': line += ' '; break;
            default:
                char escape[16];
                static_cast<void>(
                    std::snprintf(escape, sizeof escape, size > 1 ? "\\[u%04X]" : "%c", unsigned{code}));
                line += escape;
        }
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return line;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + roff(text) + "\\fR"; }

std::string example_block(const Texts& examples) {
    std::string text = ".RS 4\n.nf\n";
    for (const std::string& line : split(joined(examples, "\n"), '\n')) text += roff(line) + "\n";
    return text + ".fi\n.RE\n";
}

std::string argument_text(const Argument& argument, const Texts& names) {
    if (argument.is_positional()) return italic(argument.names) + (repeats(argument) ? "..." : "");
    return bold(joined(names, ", ")) + (takes_value(argument) ? " " + italic(argument.value) : "");
}

std::string synopsis(const Usage& usage) {
    std::string options, positionals;
    for (const Argument& argument : usage.arguments) {
        const std::string text = argument_text(argument, {split(argument.names, ',').front()});
        if (argument.is_positional()) {
            positionals += argument.required ? " " + text : " [" + text + "]";
        } else if (argument.required) {
            options += " " + text;
        }
    }
    return bold(usage.call()) + options + " [" + italic("OPTIONS") + "]" + positionals + "\n";
}

std::string description(const Usage& usage) {
    std::string text = roff(usage.summary) + ".\n";
    for (const std::string& paragraph : split(replaced(usage.details, "\n\n", "\f"), '\f')) {
        if (!paragraph.empty()) text += ".PP\n" + roff(paragraph) + "\n";
    }
    for (const Argument& argument : usage.arguments) {
        text += ".TP\n" + argument_text(argument, split(argument.names, ',')) + "\n" + roff(argument.help) +
                ".\n";
        if (!argument.choices.empty()) text += "One of: " + roff(joined(argument.choices, ", ")) + ".\n";
    }
    return text + ".PP\nFor example:\n" + example_block(usage.examples);
}

/// From the title to the heading of the synopsis.
std::string opening(std::string_view title, std::string_view program, std::string_view summary) {
    return ".TH " + roff(title) + " 1 \"\" \"edhs " EDHS_VERSION "\"\n.nh\n.ad l\n.SH NAME\n" +
           roff(program) + " \\- " + roff(summary) + "\n.SH SYNOPSIS\n";
}

}  // namespace

std::string gate_manual_page(const Usage& usage) {
    return opening("EDHS-GATE", usage.program, usage.summary) + synopsis(usage) + ".SH DESCRIPTION\n" +
           description(usage) + ".SH SEE ALSO\n" + bold("edhs") + "(1)\n";
}

std::string manual_page(const Usages& usages) {
    std::string text = opening("EDHS", "edhs", group_summary("")) + ".nf\n";
    for (const Usage& usage : usages) text += synopsis(usage);
    text += ".fi\n.SH DESCRIPTION\nResults go to stdout and diagnostics to stderr. A file named " +
            bold("-") + " is stdin or stdout. Every command takes " + bold("--help") + ". To begin:\n" +
            example_block({std::string(kProgramExample)}) + ".SH COMMANDS\n";
    for (const Usage& usage : usages) {
        text += ".SS " + roff(usage.name) + "\n" + synopsis(usage) + ".PP\n" + description(usage);
    }
    return text + ".SH ENVIRONMENT\n.TP\n.B EDHS_BACKEND\n" +
           "Caps the instruction set: portable, adx, avx2 or ifma. It changes speed, never a result.\n" +
           ".SH EXIT STATUS\n" + roff(kExitStatuses) + "\n";
}

}  // namespace edhs::cli
