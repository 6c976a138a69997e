#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "edhs/files.hpp"
#include "edhs/table_file.hpp"
#include "edhs/text.hpp"
#include "edhs/truncate.hpp"

namespace edhs::cli {
namespace {

/// A table can be made again, but a mistyped path may name something that cannot, such as a key.
void refuse_to_replace_other_than_table(const std::string& path) {
    struct stat status {};
    if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    std::array<std::uint8_t, 8> start{};
    if (InputFile(path).read(start) == 0 || starts_like_table_file(start)) return;
    throw Error(ErrorKind::exists, path + " exists, and is not a search table");
}

class TablesBuild final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "tables build";
        usage.summary = "Write a table that makes exhaustive Ed25519 searches faster";
        usage.details =
            "A deep signature needs such a search only if it is forged. "
            "An entry takes four bytes, in the file and in memory while it is built: 2^24 entries are 64 "
            "MiB. "
            "Twice the entries halve a search. One table serves every key and every depth; the one that is "
            "compiled in has 2^19 entries.";
        usage.examples = {"edhs tables build --entries-log2 24 -o search.table"};
        usage.add({.names = "--entries-log2",
                   .value = "N",
                   .help = "Make 2^N entries, for N from 10 to 30",
                   .target = &entries_log2_,
                   .required = true,
                   .least = kMinTableEntriesLog2,
                   .most = kMaxTableEntriesLog2});
        usage.add({"-o,--output", "FILE", "Where to write the table", &output_, true});
        usage.add({"--force", "", "Replace FILE even if it is not a table", &force_});
        threads_.describe(usage);
    }

    Exit run() override {
        if (*output_ == "-" && isatty(STDOUT_FILENO) != 0) {
            throw Error(ErrorKind::bad_argument, "a table is not for a terminal",
                        "redirect stdout, or pass -o FILE");
        }
        if (!force_) refuse_to_replace_other_than_table(*output_);
        Progress progress;
        build_table_file(*output_, static_cast<unsigned>(*entries_log2_), threads_.threads(),
                         [&](double fraction) { progress.update("building the table", fraction); });
        return Exit::ok;
    }

private:
    Number entries_log2_;
    Text output_;
    bool force_ = false;
    ThreadsOption threads_;
};

class TablesCheck final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "tables check";
        usage.summary = "Check a table's checksum and every one of its entries";
        usage.details = "It computes the table again, so it takes the time and memory that building did.";
        usage.examples = {"edhs tables check search.table"};
        usage.add({"FILE", "FILE", "Table; stdin by default", &file_});
        threads_.describe(usage);
    }

    Exit run() override {
        const std::string path = file_.value_or("-");
        Progress progress;
        const unsigned entries_log2 = check_table_file(path, threads_.threads(), [&](double fraction) {
            progress.update("checking the table", fraction);
        });
        progress.clear();
        print(printable(path == "-" ? "stdin" : path) + ": ok, 2^" + std::to_string(entries_log2) +
              " entries\n");
        return Exit::ok;
    }

private:
    Text file_;
    ThreadsOption threads_;
};

}  // namespace

std::unique_ptr<Command> make_tables_build() { return std::make_unique<TablesBuild>(); }
std::unique_ptr<Command> make_tables_check() { return std::make_unique<TablesCheck>(); }

}  // namespace edhs::cli
