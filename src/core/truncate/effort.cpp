#include "truncate/effort.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <new>

#include "base/float_scope.hpp"
#include "base/host.hpp"

namespace edhs {

unsigned Effort::threads_for(std::uint64_t tasks) const {
    // A thread takes about as long to start as a task takes to run.
    return static_cast<unsigned>(std::max<std::uint64_t>(1, std::min<std::uint64_t>(threads_, tasks / 2)));
}

void Effort::run(std::uint64_t tasks, std::uint64_t points_each,
                 const std::function<bool(std::uint64_t, unsigned)>& task, unsigned most_threads) {
    const unsigned threads = std::min(threads_for(tasks), most_threads);
    std::atomic<std::uint64_t> next = 0;
    std::atomic<bool> ended = false;
    std::mutex mutex;
    std::exception_ptr failure;
    std::vector<std::optional<std::uint64_t>> given_up(threads);

    const auto report = [&](std::uint64_t done) {
        if (progress_ == nullptr || !*progress_ || expected_ == 0) return;
        const std::uint64_t points = std::min(visited_ + done * points_each, expected_);
        const FloatScope scope;
        (*progress_)(static_cast<double>(points) / static_cast<double>(expected_));
    };
    const auto fail = [&] {
        const std::lock_guard lock(mutex);
        failure = std::current_exception();
        ended = true;
    };
    run_on_threads(threads, [&](unsigned thread) noexcept {
        std::uint64_t number = 0;
        try {
            while (!ended && (number = next++) < tasks) {
                if (!task(number, thread)) ended = true;
                if (thread == 0 && !ended) report(number + 1);
            }
        } catch (const std::bad_alloc&) {
            // A helper that gets no memory is one that could not be had.
            if (thread == 0) return fail();
            given_up[thread] = number;
        } catch (...) {
            fail();
        }
    });
    if (failure) std::rethrow_exception(failure);
    for (const std::optional<std::uint64_t>& number : given_up) {
        if (number && !ended) ended = !task(*number, 0);
    }
    visited_ += tasks * points_each;
}

}  // namespace edhs
