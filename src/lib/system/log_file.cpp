#include "system/log_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "system/destination.hpp"

namespace edhs {
namespace {

/// As after a power cut, or an editor that adds no final line feed.
bool ends_within_a_line(const Destination& log) {
    if (!log.old || log.old->st_size == 0) return false;
    const Descriptor file(open(log.path.c_str(), O_RDONLY | O_CLOEXEC));
    char last = 0;
    return pread(file.get(), &last, 1, log.old->st_size - 1) == 1 && last != '\n';
}

/// As many lines as a pipe with room takes whole and at once; but at least one.
std::string_view next_lines(std::string_view lines) {
    const std::size_t end = lines.rfind('\n', PIPE_BUF - 1);
    return lines.substr(
        0, (end != std::string_view::npos ? end : std::min(lines.find('\n'), lines.size() - 1)) + 1);
}

}  // namespace

LogFile::LogFile(const std::string& path) {
    Destination log = find_destination(path, {});
    name_ = log.name;
    file_ = log.stream ? std::move(log.stream)
                       : Descriptor(open(log.path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
    if (!file_) throw write_failure(name_);
    if (ends_within_a_line(log)) write_all(file_.get(), bytes_of("\n"), name_);
}

void LogFile::append(std::string_view lines, const std::atomic<bool>& stop) {
    std::size_t done = 0;
    try {
        while (done < lines.size()) {
            wait_for_room(stop);
            const std::string_view rest = next_lines(lines.substr(done));
            const std::size_t count = write_some(file_.get(), bytes_of(rest), name_);
            lines_written_ += static_cast<std::uint64_t>(std::ranges::count(rest.substr(0, count), '\n'));
            done += count;
        }
    } catch (const Error&) {
        cut_off(done - (lines.substr(0, done).rfind('\n') + 1));
        throw;
    }
}

void LogFile::wait_for_room(const std::atomic<bool>& stop) const {
    pollfd writable{file_.get(), POLLOUT, 0};
    while (poll(&writable, 1, 100) <= 0) {
        if (stop)
            throw Error(ErrorKind::write,
                        "cannot write " + name_ + ": nothing reads it, and the run was stopped");
    }
}

/// Takes back the last `size` bytes written, if this is a file and no other writer has added to it since.
void LogFile::cut_off(std::size_t size) const {
    const off_t end = lseek(file_.get(), 0, SEEK_CUR), whole = end - static_cast<off_t>(size);
    struct stat status {};
    if (size == 0 || fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size != end)
        return;
    if (ftruncate(file_.get(), whole) == 0) lseek(file_.get(), whole, SEEK_SET);
}

}  // namespace edhs
