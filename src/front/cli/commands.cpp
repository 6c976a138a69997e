// The list of subcommands. Each is defined in the file of its name.
#include "cli/command.hpp"

namespace edhs::cli {

// Keys and signatures.
std::unique_ptr<Command> make_keygen();
std::unique_ptr<Command> make_key_show();
std::unique_ptr<Command> make_key_convert();
std::unique_ptr<Command> make_signature_convert();
std::unique_ptr<Command> make_sign();
std::unique_ptr<Command> make_verify();

// Lists and payloads.
std::unique_ptr<Command> make_batch_sign();
std::unique_ptr<Command> make_batch_verify();
std::unique_ptr<Command> make_pack();
std::unique_ptr<Command> make_unpack();
std::unique_ptr<Command> make_batch_pack();
std::unique_ptr<Command> make_batch_unpack();
std::unique_ptr<Command> make_admissions_count();
std::unique_ptr<Command> make_admissions_list();
std::unique_ptr<Command> make_admissions_undo();
std::unique_ptr<Command> make_admissions_merge();

// Truncation.
std::unique_ptr<Command> make_truncate();
std::unique_ptr<Command> make_untruncate();
std::unique_ptr<Command> make_tables_build();
std::unique_ptr<Command> make_tables_check();

// The accelerator.
std::unique_ptr<Command> make_vectors();
std::unique_ptr<Command> make_replay();

// Benchmarks.
std::unique_ptr<Command> make_bench();

std::span<const NamedCommand> command_table() {
    static constexpr NamedCommand kTable[] = {
        // Keys and signatures.
        {"keygen", make_keygen},
        {"key show", make_key_show},
        {"key convert", make_key_convert},
        {"sign", make_sign},
        {"verify", make_verify},
        {"signature convert", make_signature_convert},
        // Lists and payloads.
        {"batch-sign", make_batch_sign},
        {"batch-verify", make_batch_verify},
        {"pack", make_pack},
        {"unpack", make_unpack},
        {"batch-pack", make_batch_pack},
        {"batch-unpack", make_batch_unpack},
        {"admissions count", make_admissions_count},
        {"admissions list", make_admissions_list},
        {"admissions undo", make_admissions_undo},
        {"admissions merge", make_admissions_merge},
        // Truncation.
        {"truncate", make_truncate},
        {"untruncate", make_untruncate},
        {"tables build", make_tables_build},
        {"tables check", make_tables_check},
        // The accelerator.
        {"vectors", make_vectors},
        {"replay", make_replay},
        // Benchmarks.
        {"bench", make_bench},
    };
    return kTable;
}

Commands all_commands() {
    Commands commands;
    for (const NamedCommand& named : command_table()) commands.push_back(named.make());
    return commands;
}

std::string group_summary(std::string_view group) {
    if (group == "key") return "Inspect and convert keys";
    if (group == "admissions") return "Count, list, undo and merge what gates have admitted";
    if (group == "signature") return "Convert bare signatures";
    if (group == "tables") return "Build and check search tables for deep truncation";
    return "Sign, verify, batch-verify and shorten Ed25519, Ed448 and P-256 signatures";
}

}  // namespace edhs::cli
