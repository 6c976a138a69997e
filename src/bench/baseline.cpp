#include "bench/baseline.hpp"

#include <algorithm>

namespace edhs::bench {
namespace {

/// How often a row is measured before it is called slower, and the reference before it excuses a row.
constexpr int kAttempts = 4;

}  // namespace

Baseline::Baseline(const Run& old, double tolerance) : reference_(old.reference), tolerance_(tolerance) {
    for (const Timing& timing : old.timings) nanoseconds_.emplace(timing.name, timing.nanoseconds);
}

std::optional<double> Baseline::change(const Run& run, const Timing& timing) const {
    const auto old = nanoseconds_.find(timing.name);
    if (old == nanoseconds_.end()) return std::nullopt;
    return 100 * ((timing.nanoseconds / run.reference) / (old->second / reference_) - 1);
}

bool Baseline::is_slower(const Run& run, const Timing& timing) const {
    return change(run, timing).value_or(0) > tolerance_;
}

// The row takes longer than it did, and so does the reference: a slower machine, or noise in the reference.
bool Baseline::passes_by_the_reference(const Run& run, const Timing& timing) const {
    return !is_slower(run, timing) && is_slower({{}, reference_}, timing);
}

// Noise only adds time. So measuring a row again can only acquit it, and measuring the reference again can
// only convict; a row that is convicted in that way then has its own further attempts.
Run Baseline::settle(const Rows& rows, const std::function<Run(const Rows&)>& measure) const {
    Run run = measure(rows);
    std::vector<int> attempts(rows.size(), 1);
    for (int reference_attempts = 1;; ++reference_attempts) {
        Rows suspects;
        std::vector<Timing*> timings;
        bool doubt_reference = false;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            doubt_reference |= passes_by_the_reference(run, run.timings[i]);
            if (!is_slower(run, run.timings[i]) || attempts[i] == kAttempts) continue;
            ++attempts[i];
            suspects.push_back(rows[i]);
            timings.push_back(&run.timings[i]);
        }
        if (suspects.empty() && (!doubt_reference || reference_attempts >= kAttempts)) return run;

        const Run again = measure(suspects);
        for (std::size_t i = 0; i < timings.size(); ++i) {
            timings[i]->nanoseconds = std::min(timings[i]->nanoseconds, again.timings[i].nanoseconds);
            timings[i]->operations += again.timings[i].operations;
        }
        run.reference = std::min(run.reference, again.reference);
        for (Timing& timing : run.timings) {
            if (timing.name == kReferenceRow) timing.nanoseconds = run.reference;
        }
    }
}

}  // namespace edhs::bench
