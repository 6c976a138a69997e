// The clock is the thread's CPU time, which stands still while other programs run. The noise that is left
// only ever adds time, and it comes in bursts. So a row's calls are cut into turns of a few milliseconds, a
// turn counts by its median sample, and a row by its best turn. Rows alternate, so that a slow spell meets
// them all.
#include "bench/timer.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <limits>
#include <numeric>

#include "edhs/error.hpp"

namespace edhs::bench {
namespace {

// In nanoseconds.
constexpr double kSampleTime = 200e3;  // At least: reading the clock is a system call, of up to 0.5 µs.
constexpr double kTurnTime = 4e6;
constexpr double kRunTime = 35e9;  // Shared among the rows, within the next two bounds. Set-up counts.
constexpr double kLeastRowTime = 0.15e9;
constexpr double kMostRowTime = 0.7e9;
constexpr double kReferenceTime = 0.35e9;  // At least: its noise is in every change.
constexpr int kRounds = 10;

double cpu_time() {
    timespec now{};
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
        throw Error(ErrorKind::internal, "this system does not count a thread's CPU time");
    return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

template <class Step>
double time_of(Step step) {
    const double start = cpu_time();
    step();
    return cpu_time() - start;
}

double median(std::vector<double>& samples) {
    std::sort(samples.begin(), samples.end());
    return samples[(samples.size() - 1) / 2];
}

Spread spread_of(std::vector<double> times, double mean) {
    double squares = 0;
    for (const double time : times) squares += (time - mean) * (time - mean);
    const double middle = median(times);
    return {std::sqrt(squares / static_cast<double>(times.size() - 1)), middle, times.back()};
}

class RowTimer {
public:
    RowTimer(const Row& row, double budget) : name_(row.name) {
        const double set_up = time_of([&] {
            work_ = row.set_up();
            plan();
        });
        budget_ = std::max(budget - set_up, name_ == kReferenceRow ? kReferenceTime : kLeastRowTime);
    }

    /// Takes turns until `fraction` of the budget is spent, and at least that fraction of the calls has been
    /// made.
    void run_until(double fraction) {
        while (spent_ < fraction * budget_ ||
               static_cast<double>(taken_) < fraction * static_cast<double>(best_.size())) {
            spent_ += time_of([&] { take_turn(taken_++ % best_.size()); });
        }
    }

    [[nodiscard]] Timing timing() const {
        const double call = work_.uneven ? std::accumulate(best_.begin(), best_.end(), 0.0) /
                                               static_cast<double>(best_.size())
                                         : *std::min_element(best_.begin(), best_.end());
        return {name_, call / static_cast<double>(work_.width), made_ * work_.width, std::nullopt,
                work_.shows_spread ? std::optional(spread_of(best_, call)) : std::nullopt};
    }

private:
    // The time of one call, averaged over the calls from `first` up to `end`.
    double sample(std::size_t first, std::size_t end) const {
        bool right = true;
        const double time = time_of([&] {
            for (std::size_t i = first; i < end; ++i) right &= work_.call(i);
        });
        if (!right) {
            throw Error(ErrorKind::internal, name_ + " gave a wrong result",
                        "this is a fault in edhs; please report it");
        }
        return time / static_cast<double>(end - first);
    }

    // Warms up, and sizes samples and turns from the cost that it sees.
    void plan() {
        double cost = sample(0, 1);
        for (std::size_t count = 2; count <= work_.calls && cost * static_cast<double>(count) < kTurnTime;) {
            cost = sample(0, count);
            count *= 2;
        }
        cost = std::max(cost, 1.0);
        calls_per_sample_ = static_cast<std::size_t>(kSampleTime / cost) + 1;
        const auto turns =
            work_.shows_spread
                ? work_.calls
                : static_cast<std::size_t>(cost * static_cast<double>(work_.calls) / kTurnTime);
        best_.assign(std::clamp<std::size_t>(turns, 1, work_.calls), std::numeric_limits<double>::infinity());
    }

    // A turn always makes the same calls, so its best time is never a luckier draw of inputs.
    void take_turn(std::size_t turn) {
        const std::size_t first = turn * work_.calls / best_.size();
        const std::size_t end = (turn + 1) * work_.calls / best_.size();
        std::vector<double> samples;
        for (std::size_t i = first; i < end; i += calls_per_sample_) {
            samples.push_back(sample(i, std::min(i + calls_per_sample_, end)));
        }
        best_[turn] = std::min(best_[turn], median(samples));
        made_ += end - first;
    }

    std::string name_;
    Workload work_{};
    double budget_ = 0;
    double spent_ = 0;
    std::size_t calls_per_sample_ = 1;
    std::vector<double> best_;  // For each turn.
    std::size_t taken_ = 0;
    std::uint64_t made_ = 0;
};

}  // namespace

Run measure(const Rows& rows, const ProgressReport& progress) {
    const auto count = static_cast<double>(rows.size());
    std::vector<RowTimer> timers;
    for (const Row& row : rows) {
        progress(row.name, 0);
        timers.emplace_back(row, std::clamp(kRunTime / count, kLeastRowTime, kMostRowTime));
    }
    const auto is_reference = [](const Row& row) { return row.name == kReferenceRow; };
    const auto reference =
        static_cast<std::size_t>(std::find_if(rows.begin(), rows.end(), is_reference) - rows.begin());
    if (reference == rows.size()) timers.emplace_back(reference_row(), kReferenceTime);

    for (int round = 0; round < kRounds; ++round) {
        for (std::size_t i = 0; i < timers.size(); ++i) {
            if (i < rows.size()) progress(rows[i].name, (round + static_cast<double>(i) / count) / kRounds);
            timers[i].run_until((round + 1.0) / kRounds);
        }
    }

    Run run{{}, timers[reference].timing().nanoseconds};
    for (std::size_t i = 0; i < rows.size(); ++i) run.timings.push_back(timers[i].timing());
    return run;
}

}  // namespace edhs::bench
