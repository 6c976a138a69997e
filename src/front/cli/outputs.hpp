// What commands do about the files that they write.
#pragma once

#include "edhs/files.hpp"

namespace edhs::cli {

/// Ends a run that wrote `count` records to `file`. An older file is replaced only if the run is `complete`;
/// otherwise it is kept, and a note says where the new records are. No records make no file.
void commit_records(OutputFile& file, std::uint64_t count, bool complete);

}  // namespace edhs::cli
