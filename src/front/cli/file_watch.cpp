#include "cli/file_watch.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "edhs/error.hpp"
#include "system/platform.hpp"

namespace edhs::cli {

FileWatch::FileWatch(Texts paths) : paths_(std::move(paths)) {
    for (const std::string& path : paths_)
        had_content_.push_back(stamps_.emplace_back(settled_stamp_of(path)).size != 0);
}

FileWatch::Stamp FileWatch::stamp_of(const std::string& path) {
    struct stat status {};
    if (path != "-" && stat(path.c_str(), &status) != 0) return {};
    if (!S_ISREG(status.st_mode)) return {.is_stream = !S_ISDIR(status.st_mode)};
    const std::timespec changed = changed_time(status);
    return {.size = static_cast<std::uint64_t>(status.st_size),
            .identity = {static_cast<std::uint64_t>(status.st_dev), status.st_ino},
            .changed = changed.tv_sec * std::int64_t{1'000'000'000} + changed.tv_nsec};
}

/// The clock of files moves in ticks, so a second change within one could leave the stamp as it is. To wait
/// for the next tick also lets a writer finish.
FileWatch::Stamp FileWatch::settled_stamp_of(const std::string& path) {
    constexpr std::chrono::milliseconds kTick(11);
    Stamp stamp = stamp_of(path);
    for (int turn = 0; turn < 20; ++turn) {
        const auto age =
            std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(stamp.changed);
        if (abs(age) > kTick) break;
        std::this_thread::sleep_for(kTick);
        stamp = stamp_of(path);
    }
    return stamp;
}

bool FileWatch::has_changed() {
    bool changed = false;
    const std::string *stream = nullptr, *emptied = nullptr;
    for (std::size_t i = 0; i < paths_.size(); ++i) {
        if (stamp_of(paths_[i]) != stamps_[i]) {
            changed = true;
            stamps_[i] = settled_stamp_of(paths_[i]);
        }
        if (stamps_[i].size != 0) had_content_[i] = true;
        if (had_content_[i] && stamps_[i].size == 0 && stamps_[i].changed != 0) emptied = &paths_[i];
        if (stamps_[i].is_stream) stream = &paths_[i];
    }
    if (changed && stream != nullptr) {
        throw Error(ErrorKind::read, *stream + " is no file, and cannot be read again", "restart the gate");
    }
    if (changed && emptied != nullptr) {
        throw Error(ErrorKind::changed, *emptied + " has become empty", "to clear a list, leave its header");
    }
    return changed;
}

void read_each_file(const Texts& paths, const std::function<void(const std::string& path)>& read) {
    for (const std::string& path : paths) {
        struct stat status {};
        if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
        try {
            read(path);
        } catch (const Error&) {
            continue;
        }
    }
}

}  // namespace edhs::cli
