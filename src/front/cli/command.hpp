// What a subcommand is. Each describes its arguments as plain data, from which arguments.cpp reads the
// command line and help.cpp writes the help.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/names.hpp"

namespace edhs::cli {

enum class Exit : std::uint8_t { ok = 0, invalid = 1, error = 2 };

using Text = std::optional<std::string>;
using Texts = std::vector<std::string>;
using Number = std::optional<std::uint64_t>;

struct Argument {
    std::string names;  ///< "-k,--key" for an option; "FILE" for a positional argument.
    std::string value;  ///< What --help calls an option's value. FILE and DIR are completed as such.
    std::string help;
    /// Where the parser stores it. Only `Texts` may be given more than once.
    std::variant<bool*, Text*, Texts*, Number*> target;
    bool required = false;
    Names choices{};
    std::uint64_t least = 0;  ///< The bounds of a `Number`, which is decimal.
    std::uint64_t most = UINT64_MAX;

    [[nodiscard]] bool is_positional() const { return names.front() != '-'; }
};

struct Usage {
    std::string name;     ///< "sign", or "key convert".
    std::string summary;  ///< One line, without a full stop.
    std::string details;  ///< Further paragraphs, if any.
    Texts examples;       ///< Whole command lines; at least one.
    std::vector<Argument> arguments;
    std::string_view program = "edhs";

    void add(Argument argument) { arguments.push_back(std::move(argument)); }

    /// "edhs key convert". A command that is a whole program has no `name`.
    [[nodiscard]] std::string call() const { return std::string(program) + (name.empty() ? "" : " ") + name; }
    /// "key" of "key convert"; empty for a command that is in no group.
    [[nodiscard]] std::string group() const {
        return name.substr(0, name.find(' ') == name.npos ? 0 : name.find(' '));
    }
    /// "convert" of "key convert".
    [[nodiscard]] std::string last_word() const { return name.substr(name.rfind(' ') + 1); }
};

class Command {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;

    /// Fills in `usage`, with targets that point into this object.
    virtual void describe(Usage& usage) = 0;
    /// Runs once the targets are set. An `Error` that it throws is reported, with status 2.
    virtual Exit run() = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

struct NamedCommand {
    /// As in its `Usage`. It stands here too, so that a start makes only one command.
    std::string_view name;
    std::unique_ptr<Command> (*make)();
    std::string_view task;  ///< Its heading in --help.
};

/// Both in the order of --help.
std::span<const NamedCommand> command_table();
Commands all_commands();

/// What --help and the manual page say of the program as a whole.
inline constexpr std::string_view kProgramExample =
    "edhs keygen -o alice && edhs sign -k alice.key file && edhs verify -p alice.pub file";
inline constexpr std::string_view kExitStatuses =
    "0 done or valid; 1 a signature is invalid; 2 bad usage or input.";

/// The summary of the program ("") or of a group of commands ("key").
std::string group_summary(std::string_view group);

/// A command line, without the program's name.
using Words = std::span<const char* const>;

/// Runs the command that the first words name.
Exit run_named(Words words);
/// Runs a command that is a whole program.
Exit run_alone(Command& command, Words words);

/// All of a `main`: it prepares the process, calls `run`, and reports what that throws.
int run_program(int argc, const char* const* argv, Exit (*run)(Words));

}  // namespace edhs::cli
