// Search tables as files, for deep truncation. See docs/truncation.md.
#pragma once

#include "edhs/truncate.hpp"

namespace edhs {

/// A table that starts from a file that `build_table_file` wrote. The file is read into memory, and does not
/// count towards the limit. Throws `Error` if it is no table or is damaged.
[[nodiscard]] SearchTable open_table_file(const std::string& path,
                                          std::size_t memory_limit = SearchTable::kDefaultMemoryLimit);

/// Writes a table of 2^entries_log2 entries, at four bytes each, whole or not at all.
void build_table_file(const std::string& path, unsigned entries_log2, unsigned threads = 1,
                      const ProgressCallback& progress = {});

/// Goes beyond the checksum: computes the table again, and throws `Error` if the file differs. Returns its
/// `entries_log2`.
unsigned check_table_file(const std::string& path, unsigned threads = 1,
                          const ProgressCallback& progress = {});

/// Whether a file that has these first bytes, 8 or more, is meant as a table.
[[nodiscard]] bool starts_like_table_file(ByteView start) noexcept;

}  // namespace edhs
