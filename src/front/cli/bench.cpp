#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "bench/halving_statistics.hpp"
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
            "Times are CPU time, for one signature or one operation. A whole run takes under a minute.\n"
            "--compare takes each time as a share of libsodium's in the same run, so a slower machine is no\n"
            "regression. It exits 1 if a row is missing, or stays slower than the tolerance when it is\n"
            "measured again.",
            {"edhs bench --filter '^verify/'", "edhs bench --json > old.json",
             "edhs bench --compare old.json --tolerance 15", "edhs bench --compare old.json new.json"}};
        usage.add({"NEW", "", "With --compare: a saved report to judge, in place of timing anything", &new_});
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
        if (list_) {
            for (const bench::Row& row : selected(bench::all_rows(true))) print(row.name + "\n");
            return Exit::ok;
        }
        if (!compare_) return show(bench::report_of(measure(selected(bench::all_rows(filter_.has_value())))));
        return new_ ? compare_saved() : compare_timed();
    }

private:
    static Error misuse(const std::string& cause, const std::string& hint) {
        return {ErrorKind::bad_argument, cause, hint};
    }

    void refuse_idle_flags() const {
        if (tolerance_ && !compare_) throw misuse("--tolerance has nothing to apply to", "add --compare OLD");
        if (new_ && !compare_)
            throw misuse("there is nothing to compare " + quoted_text(*new_) + " with", "add --compare OLD");
        if (new_ == "-" && compare_ == "-") throw misuse("both reports are stdin", "name a file for one");
        if (list_ && (json_ || compare_))
            throw misuse("--list times nothing", "give it alone, or with --filter");
        if (draws_ && (json_ || compare_ || filter_ || list_))
            throw misuse("--halving-stats takes no other option", "give it alone");
    }

    [[nodiscard]] double tolerance() const {
        if (!tolerance_) return 10;
        const std::string digits =
            tolerance_->substr(0, tolerance_->size() - (tolerance_->ends_with('%') ? 1 : 0));
        char* end = nullptr;
        const double percent = std::strtod(digits.c_str(), &end);
        if (digits.empty() || *end != '\0' || digits.find_first_not_of("0123456789.") != std::string::npos) {
            throw misuse("--tolerance " + quoted_text(*tolerance_) + " is not a percentage",
                         "give one such as 10 or 2.5");
        }
        return percent;
    }

    /// Leaves the rows or timings that --filter asks for.
    template <class Row>
    void keep_selected(std::vector<Row>& rows) const {
        if (!filter_) return;
        std::erase_if(rows, [keep = bench::row_filter(*filter_)](const Row& row) { return !keep(row.name); });
    }

    template <class Row>
    [[nodiscard]] std::vector<Row> selected(std::vector<Row> rows) const {
        if (!filter_) return rows;
        keep_selected(rows);
        if (rows.empty())
            throw misuse("no row matches the filter " + quoted_text(*filter_),
                         "`edhs bench --list` names them all");
        return rows;
    }

    static bench::Run measure(const bench::Rows& rows) {
        Progress progress;
        return bench::measure(rows, [&](std::string_view row, double done) { progress.update(row, done); });
    }

    [[nodiscard]] Exit compare_timed() const {
        const bench::Rows rows = selected(bench::all_rows(filter_.has_value()));
        const bench::Baseline baseline = read_baseline(rows, name(active_backend()));
        return judge(bench::report_of(baseline.settle(rows, measure)), baseline);
    }

    [[nodiscard]] Exit compare_saved() const {
        bench::Report report = bench::read_report(*new_);
        report.run.timings = selected(std::move(report.run.timings));
        return judge(report, read_baseline(report.run.timings, report.backend));
    }

    /// The old report's rows that --filter asks for. At least one of `rows` must be among them.
    template <class Row>
    [[nodiscard]] bench::Baseline read_baseline(const std::vector<Row>& rows,
                                                std::string_view backend) const {
        const double allowed = tolerance();
        bench::Report old = bench::read_report(*compare_);
        const std::string file = *compare_ == "-" ? "stdin" : *compare_;
        keep_selected(old.run.timings);
        bench::Baseline baseline(old.run, allowed);
        // The reference row is its own measure, so it can show no change.
        const auto compares = [&](const Row& row) {
            return row.name != bench::kReferenceRow && baseline.has(row.name);
        };
        if (std::ranges::none_of(rows, compares)) {
            throw misuse(file + " has none of the selected rows of the new run, libsodium's apart",
                         "make both reports with the same --filter");
        }
        if (!old.backend.empty() && !backend.empty() && old.backend != backend) {
            note("warning: " + file + " was measured on the back end " + quoted_text(old.backend) +
                 ", and the new run on " + quoted_text(backend) + "; EDHS_BACKEND picks one");
        }
        return baseline;
    }

    Exit show(const bench::Report& report, const bench::Baseline* baseline = nullptr) const {
        print(json_ ? bench::json_report(report, baseline) : bench::table_report(report, baseline));
        return Exit::ok;
    }

    [[nodiscard]] Exit judge(const bench::Report& report, const bench::Baseline& baseline) const {
        Exit exit = show(report, &baseline);
        for (const bench::Timing& timing : report.run.timings) {
            if (!baseline.is_slower(report.run, timing)) continue;
            note(timing.name + " is " + bench::fixed(*baseline.change(report.run, timing), 1) +
                 "% slower, past the tolerance of " + bench::fixed(baseline.tolerance(), 1) + "%");
            exit = Exit::invalid;
        }
        const Texts missing = baseline.missing_from(report.run);
        for (const std::string& row : missing) note("the new run lacks the row " + quoted_text(row));
        if (missing.empty()) return exit;
        note("hint: to compare only some rows, name them with --filter");
        return Exit::invalid;
    }

    Text filter_, compare_, new_, tolerance_;
    Number draws_;
    bool json_ = false;
    bool list_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench() { return std::make_unique<Bench>(); }

}  // namespace edhs::cli
