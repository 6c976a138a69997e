// Table files: a header of 32 bytes, then the words of the filter. See docs/truncation.md.
#pragma once

#include "truncate/table.hpp"

namespace edhs {

inline constexpr std::string_view kTableFileMagic = "edhs-tbl";
using TableFileHeader = std::array<std::uint8_t, 32>;

TableFileHeader table_file_header(const Table& table);
ByteView table_file_body(const Table& table);

/// Throws `Error`, which calls the stream `name`, unless it is a table file of a known version with the right
/// length and checksum.
///
/// The table is a copy, and it is the copy that is checked. A mapping would follow whatever happened to the
/// file later, and so lose valid signatures or end the process.
Table read_table_file(Source& source, const std::string& name);

Error damaged_table(const std::string& name, const std::string& sign);

}  // namespace edhs
