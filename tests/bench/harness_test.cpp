#include <ctime>
#include <set>
#include <thread>

#include "bench/inputs.hpp"
#include "bench/report.hpp"
#include "edhs/types.hpp"
#include "support/catch.hpp"

namespace edhs::test {
namespace {

bench::Run measure_one(const bench::Workload& work) {
    return bench::measure({{"row", [&] { return work; }}}, [](std::string_view, double) {});
}

bench::Run run_of(double reference, double row) {
    return {{{std::string(bench::kReferenceRow), reference, 1}, {"row", row, 1}}, reference};
}

bench::Report reread(const bench::Run& run) {
    return bench::parse_report(bytes_of(bench::json_report(bench::report_of(run), nullptr)));
}

TEST_CASE("the timer makes every call, and counts operations") {
    std::vector<std::uint64_t> made(3001);
    const bench::Run run = measure_one({[&](std::size_t i) { return ++made.at(i) > 0; }, made.size(), 4});
    CHECK(*std::min_element(made.begin(), made.end()) == made.back());
    CHECK(made.back() > 0);
    CHECK(run.timings.at(0).operations == 4 * made.size() * made.back());
}

TEST_CASE("one wrong result fails a row") {
    CHECK_THAT(error_of([] {
                   return measure_one({[](std::size_t i) { return i != 4999; }, 5000});
               }),
               contains("row gave a wrong result"));
}

TEST_CASE("every row has a name of its own, and gives right results") {
    std::set<std::string> names;
    for (const bench::Row& row : bench::all_rows()) {
        CAPTURE(row.name);
        CHECK(names.insert(row.name).second);
        const bench::Workload work = row.set_up();
        CHECK((work.call(0) && work.call(work.calls - 1)));
    }
}

TEST_CASE("the shared inputs are distinct") {
    std::set<std::array<std::uint8_t, 32>> keys;
    std::set<std::array<std::uint8_t, 64>> messages;
    for (const bench::Signed& input : bench::shared_inputs()) keys.insert(input.key);
    for (const bench::Signed& input : bench::one_key_inputs()) messages.insert(input.message);
    CHECK(keys.size() == 1024);
    CHECK(messages.size() == 1024);
}

TEST_CASE("time spent off the CPU is not counted") {
    // A call sleeps for 1 ms and works for 1 ms, so no wall clock can give less than 2.
    const auto call = [](std::size_t) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 1000;) continue;
        return true;
    };
    CHECK(measure_one({call, 1}).timings.at(0).nanoseconds < 2e6);
}

TEST_CASE("a change is relative to the reference") {
    const bench::Baseline old(reread(run_of(100, 40)).run, 24);
    const auto change = [&](const bench::Run& run) { return old.change(run, run.timings[1]); };
    CHECK(change(run_of(200, 80)) == 0);
    CHECK(change(run_of(100, 50)) == 25);
    CHECK(change(run_of(200, 40)) == -50);
    CHECK(!old.change(run_of(1, 1), {"other", 1, 1}));
    const bench::Report report = bench::report_of(run_of(100, 50));
    const bench::Baseline lenient(run_of(100, 40), 25);
    CHECK_THAT(bench::table_report(report, &old), contains("+25.0%  SLOWER\n"));
    CHECK_THAT(bench::table_report(report, &lenient), contains("+25.0%\n"));
}

TEST_CASE("what is in doubt is measured again before it is judged") {
    // The reference's and the row's times at each measuring; the last pair repeats. They were 100 and 40.
    using Script = std::vector<std::pair<double, double>>;
    const auto [script, slower, rows_timed] = GENERATE(table<Script, bool, std::string>({
        {{{100, 40}}, false, "2"},                          // Nothing in doubt.
        {{{100, 60}, {100, 50}, {100, 41}}, false, "211"},  // A slow spell met the row.
        {{{100, 60}}, true, "2111"},                        // The row is slower.
        {{{150, 60}, {100, 60}}, true, "20111"},            // So it is, and a slow spell met the reference.
        {{{150, 60}, {100, 40}}, false, "201"},             // A slow spell met both.
        {{{60, 30}, {100, 40}}, false, "21"},               // A quiet spell favoured the reference.
        {{{50, 30}}, true, "2111"},    // The machine is faster, and the row not by as much.
        {{{150, 60}}, false, "2000"},  // The machine is slower.
    }));
    std::string timed;
    const auto scripted = [&, &times = script](const bench::Rows& rows) {
        const auto [reference, row] = times[std::min(timed.size(), times.size() - 1)];
        timed += std::to_string(rows.size());
        bench::Run run{{}, reference};
        for (const bench::Row& each : rows)
            run.timings.push_back({each.name, each.name == "row" ? row : reference, 1});
        return run;
    };
    const bench::Baseline old(run_of(100, 40), 10);
    const bench::Run run = old.settle({bench::reference_row(), {"row", {}}}, scripted);
    CHECK(old.is_slower(run, run.timings[1]) == slower);
    CHECK(old.change(run, run.timings[0]) == 0);
    CHECK(timed == rows_timed);
}

TEST_CASE("a report without the reference row still carries its time") {
    CHECK(reread({{{"row", 40, 1}}, 100}).run.reference == 100);
}

TEST_CASE("a saved report may have other units, repeats and aggregates") {
    const bench::Report old = bench::parse_report(bytes_of(R"({"benchmarks": [
        {"name": "verify/ed25519/libsodium", "real_time": 50, "time_unit": "us"},
        {"name": "row", "real_time": 2, "time_unit": "ms"},
        {"name": "row", "real_time": 3, "time_unit": "s"},
        {"name": "row_stddev", "run_type": "aggregate", "real_time": 0}]})"));
    CHECK(old.run.reference == 5e4);
    REQUIRE(old.run.timings.size() == 2);
    CHECK(old.run.timings[1].nanoseconds == 2e6);
}

}  // namespace
}  // namespace edhs::test
