// The files that anyone may fetch.
#pragma once

#include <map>

#include "gate/http.hpp"

namespace edhs::gate {

/// A file in memory. A browser asks each time whether its copy is still good.
class PublicFile {
public:
    PublicFile(std::string content, const char* type);

    [[nodiscard]] Response answer(const Request& request) const;

private:
    std::shared_ptr<const std::string> content_;
    const char* type_;
    std::string tag_;
};

/// By their paths, which begin with a slash.
using Site = std::map<std::string, PublicFile, std::less<>>;

/// Reads the page in `folder`. No request ever names a file on the disk, and only the kinds of file that a
/// page is made of are taken: so a key or a database that lies among them is not served.
[[nodiscard]] Site load_site(const std::string& folder);

/// The folder of the page that came with this program, if it is there.
[[nodiscard]] std::optional<std::string> installed_site();

}  // namespace edhs::gate
