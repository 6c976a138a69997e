// The options by which commands that search for dropped bits get their table.
#pragma once

#include "cli/command.hpp"
#include "edhs/truncate.hpp"

namespace edhs::cli {

/// --table and --max-memory.
class SearchOptions {
public:
    void describe(Usage& usage);

    /// The file, if one was named, for `refuse_shared_stdin` and `refuse_to_overwrite`.
    [[nodiscard]] Texts paths() const { return file_ ? Texts{*file_} : Texts{}; }

    [[nodiscard]] bool given() const { return file_ || mebibytes_; }

    /// Opens and checks the file, if one was named. That is an error if `scheme` cannot use it.
    [[nodiscard]] SearchTable table(Scheme scheme) const;

private:
    Text file_;
    Number mebibytes_;
};

}  // namespace edhs::cli
