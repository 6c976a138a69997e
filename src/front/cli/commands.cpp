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
    constexpr std::string_view kFiles = "Sign and verify", kLists = "Many records", kTickets = "Tickets",
                               kShort = "Shorter signatures", kSpeed = "Speed", kBoard = "The FPGA board";
    static constexpr NamedCommand kTable[] = {
        {"keygen", make_keygen, kFiles},
        {"sign", make_sign, kFiles},
        {"verify", make_verify, kFiles},
        {"key show", make_key_show, kFiles},
        {"key convert", make_key_convert, kFiles},
        {"signature convert", make_signature_convert, kFiles},
        {"batch-sign", make_batch_sign, kLists},
        {"batch-verify", make_batch_verify, kLists},
        {"pack", make_pack, kTickets},
        {"unpack", make_unpack, kTickets},
        {"batch-pack", make_batch_pack, kTickets},
        {"batch-unpack", make_batch_unpack, kTickets},
        {"admissions count", make_admissions_count, kTickets},
        {"admissions list", make_admissions_list, kTickets},
        {"admissions undo", make_admissions_undo, kTickets},
        {"admissions merge", make_admissions_merge, kTickets},
        {"truncate", make_truncate, kShort},
        {"untruncate", make_untruncate, kShort},
        {"tables build", make_tables_build, kShort},
        {"tables check", make_tables_check, kShort},
        {"bench", make_bench, kSpeed},
        {"vectors", make_vectors, kBoard},
        {"replay", make_replay, kBoard},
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
