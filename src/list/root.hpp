#pragma once

#include <memory>
#include <string>

#include "base/input_file.hpp"

namespace edhs::list {

/// The folder that a list's `file` fields are confined to.
class Root {
public:
    explicit Root(const std::string& path);
    Root(const Root&) = delete;
    Root& operator=(const Root&) = delete;
    ~Root();

    /// Opens a regular file that lies under the root once all symbolic links are resolved. Throws otherwise.
    [[nodiscard]] std::unique_ptr<InputFile> open(const std::string& path) const;

private:
    std::string path_;  // Canonical.
    int descriptor_;
};

}  // namespace edhs::list
