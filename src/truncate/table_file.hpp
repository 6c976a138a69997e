// Table files: a header of 32 bytes, then the words of the filter. See docs/truncation.md.
#pragma once

#include "base/input_file.hpp"
#include "truncate/table.hpp"

namespace edhs {

inline constexpr std::string_view kTableFileMagic = "edhs-tbl";
using TableFileHeader = std::array<std::uint8_t, 32>;

TableFileHeader table_file_header(const Table& table);
ByteView table_file_body(const Table& table);

/// Maps a regular file, and reads any other into memory. Throws `Error` unless it is a table file of a known
/// version with the right length and checksum.
Table read_table_file(InputFile& file);
/// The same for any stream, which errors call `name`.
Table read_table_stream(Source& source, const std::string& name);

Error damaged_table(const std::string& name, const std::string& sign);

}  // namespace edhs
