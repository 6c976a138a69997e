#include "truncate/effort.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>

namespace edhs {

unsigned Effort::threads_for(std::uint64_t tasks) const {
    // A thread takes about as long to start as a task takes to run.
    return static_cast<unsigned>(std::max<std::uint64_t>(1, std::min<std::uint64_t>(threads_, tasks / 2)));
}

void Effort::run(std::uint64_t tasks, std::uint64_t points_each,
                 const std::function<bool(std::uint64_t, unsigned)>& task) {
    std::atomic<std::uint64_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;

    const auto report = [&](std::uint64_t done) {
        if (progress_ == nullptr || !*progress_ || expected_ == 0) return;
        const std::uint64_t points = std::min(visited_ + done * points_each, expected_);
        (*progress_)(static_cast<double>(points) / static_cast<double>(expected_));
    };
    const auto work = [&](unsigned thread) noexcept {
        try {
            for (std::uint64_t number = next++; number < tasks && task(number, thread); number = next++) {
                if (thread == 0) report(number + 1);
            }
        } catch (...) {
            const std::lock_guard lock(mutex);
            failure = std::current_exception();
        }
        next = tasks;  // Whatever ends one thread's work ends the others'.
    };

    std::vector<std::thread> helpers;
    helpers.reserve(threads_for(tasks) - 1);
    try {
        for (unsigned thread = 1; thread < threads_for(tasks); ++thread) helpers.emplace_back(work, thread);
    } catch (const std::system_error&) {
        // The threads that did start share the work.
    }
    work(0);
    for (std::thread& helper : helpers) helper.join();
    if (failure) std::rethrow_exception(failure);
    visited_ += tasks * points_each;
}

}  // namespace edhs
