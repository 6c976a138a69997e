#include "cli/signed_files.hpp"

#include <sys/stat.h>

namespace edhs::cli {

std::optional<FileIdentity> identity_of(const std::string& path) {
    struct stat status {};
    const bool found = (path == "-" ? fstat(0, &status) : stat(path.c_str(), &status)) == 0;
    if (!found || !S_ISREG(status.st_mode)) return std::nullopt;
    return FileIdentity(status.st_dev, status.st_ino);
}

void check_suffix(const std::string& suffix) {
    refuse_usage(suffix.empty() || suffix.find('/') != std::string::npos,
                 "--suffix must not be empty or hold a slash", "give the end of a name, such as .minisig");
}

void refuse_usage(bool wrong, const char* cause, const char* hint) {
    if (wrong) throw Error(ErrorKind::bad_argument, cause, hint);
}

}  // namespace edhs::cli
