// Sharing long work between threads, and saying how far it has come.
#pragma once

#include <climits>

#include "edhs/truncate.hpp"

namespace edhs {

class Effort {
public:
    /// One thread, and no reports.
    Effort() = default;
    /// `progress` must outlive this object.
    Effort(unsigned threads, const ProgressCallback& progress) : threads_(threads), progress_(&progress) {}

    /// Announces the points that all further calls of `run` will visit together.
    void expect(std::uint64_t points) { expected_ = visited_ + points; }

    [[nodiscard]] unsigned threads() const { return threads_; }

    /// The most threads that `run` uses for so many tasks.
    [[nodiscard]] unsigned threads_for(std::uint64_t tasks) const;

    /// Runs `task(number, thread)` for each number below `tasks`, about in order, until one returns false.
    /// Each task stands for `points_each` points. Passes on what a task or the callback throws, except
    /// that a task which finds no memory on another thread is run again on this one.
    void run(std::uint64_t tasks, std::uint64_t points_each,
             const std::function<bool(std::uint64_t number, unsigned thread)>& task,
             unsigned most_threads = UINT_MAX);

private:
    unsigned threads_ = 1;
    const ProgressCallback* progress_ = nullptr;
    std::uint64_t expected_ = 0;
    std::uint64_t visited_ = 0;
};

}  // namespace edhs
