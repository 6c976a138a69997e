// The digests of many files, on many threads.
#pragma once

#include <optional>
#include <string>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs {

struct FileDigest {
    std::string path;
    std::size_t digest_size = 32;  ///< 32 for SHA-256, or 64 for SHA-512.

    // What `compute_digests` finds: a digest and a size, or an error.
    Bytes digest{};
    std::uint64_t size = 0;
    std::optional<Error> error{};
    bool missing = false;  ///< Whether the error is that nothing is there.
};

/// Reads regular files alone, and passes over those that have an error already. 0 `threads` are all cores.
void compute_digests(std::span<FileDigest> files, unsigned threads);

}  // namespace edhs
