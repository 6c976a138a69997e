#include "system/file_pair.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "system/paths.hpp"
#include "system/platform.hpp"

namespace edhs {
namespace {

/// A file that is locked while two others are replaced, and that is not empty while they may be at odds.
class Marker {
public:
    explicit Marker(std::string path) : path_(std::move(path)) {
        struct stat held {};
        struct stat named {};
        do {  // The holder before us removes the file that we waited on.
            file_ = Descriptor(
                open(path_.c_str(), O_CREAT | O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666));
            // A folder that we may not write to can still hold links to files elsewhere.
            if (!file_ && (errno == EACCES || errno == EROFS)) return;
            if (!file_) throw write_failure(path_);
            while (flock(file_.get(), LOCK_EX) != 0 && errno == EINTR) {
            }
        } while (fstat(file_.get(), &held) == 0 &&
                 (lstat(path_.c_str(), &named) != 0 || named.st_ino != held.st_ino));
        stays_ = held.st_size != 0;
    }
    Marker(const Marker&) = delete;
    Marker& operator=(const Marker&) = delete;
    ~Marker() {
        if (file_ && !stays_) unlink(path_.c_str());
    }

    void raise(const std::string& text) const {
        if (!file_) return;
        write_all(file_.get(), bytes_of(text), path_);
        static_cast<void>(sync_to_disk(file_.get()));
    }
    void set_at_odds(bool at_odds) { stays_ = at_odds; }

private:
    std::string path_;
    Descriptor file_;
    bool stays_ = false;
};

}  // namespace

void commit_pair(StagedFile& open_half, StagedFile& secret_half, const std::string& marker_path) {
    const std::string& target = open_half.destination().path;
    const std::string both = open_half.destination().name + " and " + secret_half.destination().name;
    if (!target.empty() && target == secret_half.destination().path) {
        throw Error(ErrorKind::bad_argument, both + " are one file");
    }
    open_half.flush();
    secret_half.flush();
    const SignalHold hold;
    Marker marker(marker_path);
    marker.raise(both + " were being replaced, and may not be a pair.\n");

    // The public half goes first, so that no secret is set aside or lost before the last step.
    const std::string old = fresh_name_beside(target);
    const bool had_old = open_half.options().replace && access(target.c_str(), F_OK) == 0;
    if (had_old && link(target.c_str(), old.c_str()) != 0 && std::rename(target.c_str(), old.c_str()) != 0) {
        throw write_failure(open_half.destination().name);
    }
    bool named = false;
    try {
        open_half.give_name();
        named = !target.empty();
        secret_half.give_name();
    } catch (...) {
        const bool undone =
            had_old ? std::rename(old.c_str(), target.c_str()) == 0 : !named || unlink(target.c_str()) == 0;
        if (undone) unlink(old.c_str());  // A rename between two names of one file leaves both.
        if (!undone && named) marker.set_at_odds(true);
        throw;
    }
    unlink(old.c_str());
    marker.set_at_odds(false);
}

bool pair_is_unfinished(const std::string& marker_path) {
    struct stat status {};
    return stat(marker_path.c_str(), &status) == 0 && status.st_size != 0;
}

}  // namespace edhs
