#pragma once

#include <memory>
#include <string>

#include "edhs/files.hpp"

namespace edhs::list {

/// The folder that a list's `file` fields are confined to.
class Root {
public:
    /// Without a path, it opens nothing.
    explicit Root(const std::optional<std::string>& path);
    Root(const Root&) = delete;
    Root& operator=(const Root&) = delete;
    ~Root();

    /// Opens a regular file that lies under the root once all symbolic links are resolved. Throws otherwise.
    [[nodiscard]] std::unique_ptr<InputFile> open(std::string_view path) const;

private:
    std::string path_;  // Canonical.
    int descriptor_ = -1;
};

}  // namespace edhs::list
