#include "cli/search_options.hpp"

#include "edhs/table_file.hpp"

namespace edhs::cli {

void SearchOptions::describe(Usage& usage) {
    usage.add({"--table", "FILE", "Ed25519 search table from `edhs tables build`", &file_});
    usage.add({.names = "--max-memory",
               .value = "MIB",
               .help = "Most memory for all tables that searches build, in MiB; 256 by default",
               .target = &mebibytes_,
               .most = 1 << 20});
}

SearchTable SearchOptions::table(Scheme scheme) const {
    if (file_ && scheme != Scheme::ed25519) {
        throw Error(ErrorKind::bad_argument,
                    "--table is for Ed25519, and this key is " + std::string(name(scheme)), "leave it out");
    }
    const std::size_t limit = mebibytes_ ? *mebibytes_ << 20 : SearchTable::kDefaultMemoryLimit;
    return file_ ? open_table_file(*file_, limit) : SearchTable(limit);
}

}  // namespace edhs::cli
