#include "system/platform.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <system_error>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace edhs {
namespace {

std::string resolved(const char* path) {
    char target[PATH_MAX];
    return realpath(path, target) != nullptr ? target : "";
}

}  // namespace

Thread::Thread(std::function<void()> work) {
    auto running = std::make_unique<Running>();
    running->work = std::move(work);
    const auto start = [](void* argument) noexcept -> void* {
        static_cast<Running*>(argument)->work();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kThreadStack);
    const int failure = pthread_create(&running->handle, &attributes, start, running.get());
    pthread_attr_destroy(&attributes);
    if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot start a thread");
    running_.reset(running.release());
}

void Thread::Join::operator()(Running* running) const noexcept {
    pthread_join(running->handle, nullptr);
    delete running;
}

#ifdef __APPLE__

bool sync_to_disk(int descriptor) noexcept {
    // Here fsync stops at the drive's cache. It is still the best on a file system that has nothing more.
    if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
    return (errno == ENOTSUP || errno == ENOTTY || errno == EINVAL) && fsync(descriptor) == 0;
}

std::timespec modified_time(const struct stat& status) noexcept { return status.st_mtimespec; }
std::timespec changed_time(const struct stat& status) noexcept { return status.st_ctimespec; }

std::string program_path() {
    char path[PATH_MAX];
    std::uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? resolved(path) : "";
}

#else

bool sync_to_disk(int descriptor) noexcept { return fsync(descriptor) == 0; }

std::timespec modified_time(const struct stat& status) noexcept { return status.st_mtim; }
std::timespec changed_time(const struct stat& status) noexcept { return status.st_ctim; }

std::string program_path() { return resolved("/proc/self/exe"); }

#endif

void keep_freed_memory() noexcept {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

}  // namespace edhs
