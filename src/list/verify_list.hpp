// Verifies a list of any length: JSON Lines, CSV or TSV. See docs/lists.md.
#pragma once

#include "edhs/batch.hpp"
#include "edhs/truncate.hpp"
#include "list/pipeline.hpp"
#include "list/record.hpp"

namespace edhs::list {

struct ListOptions {
    RecordRules rules{};
    BatchOptions batch{};
    std::optional<std::string> root{};  ///< Without one, `file` records are malformed.
    bool fold = false;                  ///< For truncated Ed25519 signatures.
    SearchTable table{};
    Shard shard{};
    unsigned threads = 1;
};

/// Reports an outcome for each record of the shard, in input order. Throws `Error` for what ends the whole
/// run: an unreadable or empty list, or a limit of the reader. Returns how many lines were skipped as a
/// title.
std::size_t verify_list(const Input& input, const ListOptions& options, const Report& report);

}  // namespace edhs::list
