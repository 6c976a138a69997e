#pragma once

#include <variant>

#include "edhs/pack_list.hpp"
#include "ticket/first_lines.hpp"

namespace edhs::ticket {

/// The folder that gets an image for each record. An id names a file in it, and never anything else.
class ImageFolder {
public:
    explicit ImageFolder(const ImageOptions& options);

    /// The path for a record's image, which no later record can have; or why it gets none.
    std::variant<std::string, Error> claim(const PackedRecord& record);

    /// Sees to it that `image` is at `path`, or says what is in the way. Throws `Error` if writing fails.
    std::optional<Error> put(const std::string& path, ByteView image);

private:
    const ImageOptions& options_;
    std::string prefix_, suffix_;
    FirstLines names_;
    bool is_made_ = false;
};

}  // namespace edhs::ticket
