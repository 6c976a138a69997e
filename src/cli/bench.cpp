#include <algorithm>
#include <cstdlib>

#include "base/input_file.hpp"
#include "base/text.hpp"
#include "bench/halving.hpp"
#include "bench/report.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "edhs/backend.hpp"

namespace edhs::cli {
namespace {

class Bench final : public Command {
public:
    void describe(Usage& usage) override {
        usage = {
            "bench",
            "Time verification, batches, truncation and their parts",
            "Times are for one signature or one operation, on one thread. A whole run takes under a minute.\n"
            "--compare takes each time as a share of libsodium's in the same run, so a slower machine is no\n"
            "regression, and exits 1 if a row is slower by more than the tolerance.",
            {"edhs bench --filter '^verify/'", "edhs bench --json > old.json",
             "edhs bench --compare old.json --tolerance 15"}};
        usage.add(
            {"--filter", "REGEX", "Only the rows whose names contain a match, as for grep -E", &filter_});
        usage.add({"--json", "", "Print Google Benchmark's JSON", &json_});
        usage.add(
            {"--compare", "FILE", "Show each row's change since a report that --json wrote", &compare_});
        usage.add({"--tolerance", "PERCENT", "How much slower a row may be under --compare (default 10)",
                   &tolerance_});
        usage.add({"--list", "", "Print the rows' names and time nothing", &list_});
        usage.add({"--halving-stats",
                   "N",
                   "Print the steps and result lengths of the halving algorithms over N scalars",
                   &draws_,
                   false,
                   {},
                   1,
                   100'000'000});
    }

    Exit run() override {
        refuse_idle_flags();
        static_cast<void>(active_backend());  // A bad EDHS_BACKEND is reported before the work, not after.
        if (draws_) {
            print(bench::halving_statistics(*draws_));
            return Exit::ok;
        }
        const bench::Rows rows = filter_ ? bench::select_rows(*filter_) : bench::all_rows();
        if (list_) {
            for (const bench::Row& row : rows) print(row.name + "\n");
            return Exit::ok;
        }

        const double allowed = tolerance();
        const std::optional<bench::Baseline> baseline = read_baseline(rows);
        Progress progress;
        const bench::Run run =
            bench::measure(rows, [&](std::string_view row, double done) { progress.update(row, done); });
        progress.clear();
        const bench::Baseline* old = baseline ? &*baseline : nullptr;
        print(json_ ? bench::json_report(run, old) : bench::table_report(run, old, allowed));
        return baseline ? judge(run, *baseline, allowed) : Exit::ok;
    }

private:
    void refuse_idle_flags() const {
        if (tolerance_ && !compare_)
            throw Error("--tolerance has nothing to apply to", "add --compare OLD.json");
        if (list_ && (json_ || compare_))
            throw Error("--list times nothing", "give it alone, or with --filter");
        if (draws_ && (json_ || compare_ || filter_ || list_)) {
            throw Error("--halving-stats takes no other option", "give it alone");
        }
    }

    [[nodiscard]] double tolerance() const {
        if (!tolerance_) return 10;
        const std::string digits =
            tolerance_->substr(0, tolerance_->size() - (tolerance_->ends_with('%') ? 1 : 0));
        char* end = nullptr;
        const double percent = std::strtod(digits.c_str(), &end);
        if (digits.empty() || *end != '\0' || digits.find_first_not_of("0123456789.") != std::string::npos) {
            throw Error("--tolerance " + quoted_text(*tolerance_) + " is not a percentage",
                        "give one such as 10 or 2.5");
        }
        return percent;
    }

    [[nodiscard]] std::optional<bench::Baseline> read_baseline(const bench::Rows& rows) const {
        if (!compare_) return std::nullopt;
        InputFile file(*compare_);
        const Bytes text = file.read_all(bench::kMaxBaselineBytes, "benchmark report");
        bench::Baseline baseline = naming(file.name(), [&] { return bench::parse_baseline(text); });
        if (std::none_of(rows.begin(), rows.end(),
                         [&](const auto& row) { return baseline.nanoseconds.contains(row.name); })) {
            throw Error(file.name() + " has none of the selected rows",
                        "give the --filter that it was made with");
        }
        if (!baseline.backend.empty() && baseline.backend != name(active_backend())) {
            note("warning: " + file.name() + " was measured on the back end " +
                 quoted_text(baseline.backend) + ", and this run is on " +
                 quoted_text(name(active_backend())) + "; EDHS_BACKEND picks one");
        }
        for (const auto& [old, time] : baseline.nanoseconds) {
            const auto is_old = [&name = old](const bench::Row& row) { return row.name == name; };
            if (!filter_ && std::none_of(rows.begin(), rows.end(), is_old)) {
                note("warning: " + file.name() + " has the row " + quoted_text(old) +
                     ", which this version lacks");
            }
        }
        return baseline;
    }

    static Exit judge(const bench::Run& run, const bench::Baseline& baseline, double allowed) {
        Exit exit = Exit::ok;
        for (const bench::Timing& timing : run.timings) {
            const double change = baseline.change(run, timing).value_or(0);
            if (change <= allowed) continue;
            note(timing.name + " is " + bench::fixed(change, 1) + "% slower, past the tolerance of " +
                 bench::fixed(allowed, 1) + "%");
            exit = Exit::invalid;
        }
        return exit;
    }

    Text filter_, compare_, tolerance_;
    Number draws_;
    bool json_ = false;
    bool list_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench() { return std::make_unique<Bench>(); }

}  // namespace edhs::cli
