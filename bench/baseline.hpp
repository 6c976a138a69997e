// An earlier run, to judge a later one by.
#pragma once

#include <map>
#include <optional>

#include "bench/timer.hpp"

namespace edhs::bench {

class Baseline {
public:
    /// A row may be `tolerance` percent slower than it was in `old`.
    Baseline(const Run& old, double tolerance);

    [[nodiscard]] bool has(const std::string& row) const { return nanoseconds_.contains(row); }
    [[nodiscard]] double tolerance() const noexcept { return tolerance_; }

    /// By how many percent a row of `run` is slower than it was, with each time taken as a share of its own
    /// run's reference. Nothing if the row is new.
    [[nodiscard]] std::optional<double> change(const Run& run, const Timing& timing) const;
    [[nodiscard]] bool is_slower(const Run& run, const Timing& timing) const;
    /// The old rows that `run` lacks, but for the reference, which every run has.
    [[nodiscard]] std::vector<std::string> missing_from(const Run& run) const;

    /// Calls `measure` on `rows`, and again on whatever a slow spell could have put on the wrong side of the
    /// tolerance.
    [[nodiscard]] Run settle(const Rows& rows, const std::function<Run(const Rows&)>& measure) const;

private:
    [[nodiscard]] bool is_clear(const Run& run, const Timing& timing) const;

    std::map<std::string, double> nanoseconds_;
    double reference_;
    double tolerance_;
};

}  // namespace edhs::bench
