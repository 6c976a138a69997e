// What Linux and macOS do differently, and POSIX leaves open.
#pragma once

#include <pthread.h>
#include <sys/stat.h>

#include <cstddef>
#include <ctime>
#include <functional>
#include <memory>
#include <string>

namespace edhs {

/// What each of our threads gets. musl's default is an eighth of it and macOS's half, while glibc's 8 MiB
/// would soon fill a capped address space.
inline constexpr std::size_t kThreadStack = std::size_t{1} << 20;

/// A thread with a stack of `kThreadStack`, which std::thread cannot ask for. The destructor joins it.
class Thread {
public:
    Thread() = default;

    /// Throws `std::system_error` if the system has no thread to give. `work` must not throw.
    explicit Thread(std::function<void()> work);

    [[nodiscard]] bool joinable() const noexcept { return running_ != nullptr; }

    /// Waits for the work to end, if any was started.
    void join() noexcept { running_.reset(); }

private:
    struct Running {
        std::function<void()> work;
        pthread_t handle;
    };
    struct Join {
        void operator()(Running* running) const noexcept;
    };
    std::unique_ptr<Running, Join> running_;
};

/// Returns once the file's or folder's contents would outlast a power cut. On failure errno has the cause.
[[nodiscard]] bool sync_to_disk(int descriptor) noexcept;

/// When the contents last changed.
[[nodiscard]] std::timespec modified_time(const struct stat& status) noexcept;

/// When the contents, the name or the permissions last changed. No program can set it back.
[[nodiscard]] std::timespec changed_time(const struct stat& status) noexcept;

/// The running program's file, with links resolved. It is empty if the system does not tell.
[[nodiscard]] std::string program_path();

/// Has `malloc` keep a few megabytes that were freed, where it would give them back at once. This is for a
/// program's `main`, since it holds for the whole process.
void keep_freed_memory() noexcept;

}  // namespace edhs
