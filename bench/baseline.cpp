#include "bench/baseline.hpp"

#include <algorithm>
#include <set>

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
    return 100 *
           ((timing.nanoseconds / timing.reference.value_or(run.reference)) / (old->second / reference_) - 1);
}

bool Baseline::is_slower(const Run& run, const Timing& timing) const {
    return change(run, timing).value_or(0) > tolerance_;
}

std::vector<std::string> Baseline::missing_from(const Run& run) const {
    std::set<std::string_view> present = {kReferenceRow};
    for (const Timing& timing : run.timings) present.insert(timing.name);
    std::vector<std::string> missing;
    for (const auto& [row, time] : nanoseconds_) {
        if (!present.contains(row)) missing.push_back(row);
    }
    return missing;
}

// If the row is slower neither by the clock nor beside the reference, noise in that cannot be what excuses
// it.
bool Baseline::is_clear(const Run& run, const Timing& timing) const {
    return !is_slower(run, timing) && !is_slower({{}, reference_}, timing);
}

// One attempt that clears a row settles it, and the row keeps that attempt's reference: a quieter spell may
// favour the reference more than the row. The other rows count by least times, since noise only adds. So
// measuring such a row again can only acquit it, and measuring the reference again can only convict.
Run Baseline::settle(const Rows& rows, const std::function<Run(const Rows&)>& measure) const {
    Run run = measure(rows);
    for (Timing& timing : run.timings) {
        if (timing.name != kReferenceRow && is_clear(run, timing)) timing.reference = run.reference;
    }
    std::vector<int> attempts(rows.size(), 1);
    for (int reference_attempts = 1;; ++reference_attempts) {
        Rows suspects;
        std::vector<Timing*> timings;
        bool doubt_reference = false;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            Timing& timing = run.timings[i];
            if (timing.reference) continue;
            if (!is_slower(run, timing)) {
                doubt_reference |= !is_clear(run, timing);
            } else if (attempts[i] < kAttempts) {
                ++attempts[i];
                suspects.push_back(rows[i]);
                timings.push_back(&timing);
            }
        }
        if (suspects.empty() && (!doubt_reference || reference_attempts >= kAttempts)) return run;

        const Run again = measure(suspects);
        for (std::size_t i = 0; i < timings.size(); ++i) {
            const Timing& fresh = again.timings[i];
            Timing& kept = *timings[i];
            if (is_clear(again, fresh)) kept.reference = again.reference;
            if (kept.reference || fresh.nanoseconds < kept.nanoseconds) kept.nanoseconds = fresh.nanoseconds;
            kept.operations += fresh.operations;
        }
        run.reference = std::min(run.reference, again.reference);
        for (Timing& timing : run.timings) {
            if (timing.name == kReferenceRow) timing.nanoseconds = run.reference;
        }
    }
}

}  // namespace edhs::bench
