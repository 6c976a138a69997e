// The text of a list of checksums. Its reader is in edhs/checksums.hpp.
#pragma once

#include "edhs/checksums.hpp"

namespace edhs {

/// The line that sha256sum writes for a file.
[[nodiscard]] std::string checksum_line(std::string_view path, ByteView digest);

/// `path` without "./" and repeated slashes, by which two names in a list are compared.
[[nodiscard]] std::string plain_path(std::string_view path);

[[nodiscard]] Bytes read_checksum_file(const std::string& path);

}  // namespace edhs
