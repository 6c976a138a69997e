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

Commands all_commands() {
    Commands commands;
    // Keys and signatures.
    commands.push_back(make_keygen());
    commands.push_back(make_key_show());
    commands.push_back(make_key_convert());
    commands.push_back(make_sign());
    commands.push_back(make_verify());
    commands.push_back(make_signature_convert());

    // Lists and payloads.
    commands.push_back(make_batch_sign());
    commands.push_back(make_batch_verify());
    commands.push_back(make_pack());
    commands.push_back(make_unpack());
    commands.push_back(make_batch_pack());
    commands.push_back(make_batch_unpack());
    commands.push_back(make_admissions_count());
    commands.push_back(make_admissions_list());
    commands.push_back(make_admissions_undo());
    commands.push_back(make_admissions_merge());

    // Truncation.
    commands.push_back(make_truncate());
    commands.push_back(make_untruncate());
    commands.push_back(make_tables_build());
    commands.push_back(make_tables_check());

    // The accelerator.
    commands.push_back(make_vectors());
    commands.push_back(make_replay());

    // Benchmarks.
    commands.push_back(make_bench());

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
