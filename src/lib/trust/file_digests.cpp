#include "trust/file_digests.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "base/host.hpp"
#include "edhs/files.hpp"
#include "hash/sha2.hpp"
#include "system/descriptors.hpp"
#include "system/threads.hpp"

namespace edhs {
namespace {

Error not_regular(const std::string& path) { return {ErrorKind::read, path + " is not a regular file"}; }

/// Finds its size, or why it is not to be opened.
void measure(FileDigest& file) {
    struct stat status {};
    if (stat(file.path.c_str(), &status) != 0) {
        file.missing = errno == ENOENT;
        file.error = system_failure(ErrorKind::read, "open", file.path);
    } else if (!S_ISREG(status.st_mode)) {
        file.error = not_regular(file.path);
    }
    file.size = static_cast<std::uint64_t>(status.st_size);
}

template <class Hash>
Bytes digest_of(Message message) {
    const auto digest = Hash::of(message);
    return {digest.begin(), digest.end()};
}

void compute_digest(FileDigest& file) try {
    // It may have become a pipe since it was measured, and then must not make us wait.
    const int descriptor = open(file.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) throw system_failure(ErrorKind::read, "open", file.path);
    InputFile input(descriptor, file.path);
    if (!input.size()) throw not_regular(file.path);
    file.digest = file.digest_size == 32 ? digest_of<Sha256>(input) : digest_of<Sha512>(input);
} catch (const Error& error) {
    file.error = error;
}

}  // namespace

void compute_digests(std::span<FileDigest> files, unsigned threads) {
    std::vector<FileDigest*> queue;
    for (FileDigest& file : files) {
        if (!file.error) measure(file);
        if (!file.error) queue.push_back(&file);
    }
    // The largest go first, so that no thread is left with one at the end.
    std::ranges::stable_sort(queue, std::greater(), &FileDigest::size);

    const std::size_t wanted =
        std::min<std::size_t>(threads != 0 ? threads : available_cores(), queue.size());
    std::vector<std::exception_ptr> failures(affordable_threads(static_cast<unsigned>(wanted)));
    std::atomic<std::size_t> next = 0;
    run_on_threads(static_cast<unsigned>(failures.size()), [&](unsigned thread) {
        try {
            for (std::size_t i = next++; i < queue.size(); i = next++) compute_digest(*queue[i]);
        } catch (...) {
            failures[thread] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace edhs
