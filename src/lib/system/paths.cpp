#include "system/paths.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "base/random.hpp"
#include "edhs/codec.hpp"

namespace edhs {
namespace {

std::string in_real_directory(const std::string& path) {
    char buffer[PATH_MAX];
    if (realpath(directory_of(path).c_str(), buffer) == nullptr) return path;
    return std::string(buffer) + "/" + path.substr(path.rfind('/') + 1);
}

}  // namespace

std::string directory_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

bool is_link(const std::string& path) {
    struct stat status {};
    return lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

std::string behind_links(std::string path) {
    char buffer[PATH_MAX];
    for (int hops = 0; hops < 40; ++hops) {
        const ssize_t size = readlink(path.c_str(), buffer, sizeof buffer);
        if (size <= 0) break;
        path = (buffer[0] == '/' ? "" : directory_of(path)) +
               std::string(buffer, static_cast<std::size_t>(size));
    }
    return in_real_directory(path);
}

bool is_same_entry(const std::string& one, const std::string& other) {
    return in_real_directory(one) == in_real_directory(other);
}

std::string fresh_name_beside(const std::string& path) {
    std::uint8_t suffix[8];
    fill_random(suffix);
    return directory_of(path) + ".edhs-" + to_hex(suffix);
}

}  // namespace edhs
