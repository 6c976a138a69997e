#include "cli/outputs.hpp"

#include "cli/console.hpp"

namespace edhs::cli {

void commit_records(OutputFile& file, std::uint64_t count, bool complete) {
    if (count == 0) return;
    if (complete) return file.commit();
    if (const std::optional<std::string> path = file.commit_partial())
        note("the run was not complete, so the older output is kept; the new records are in " + *path);
}

}  // namespace edhs::cli
