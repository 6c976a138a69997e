#include <set>

#include "base/text.hpp"
#include "bench/inputs.hpp"
#include "bench/report.hpp"
#include "support/catch.hpp"

namespace edhs::test {
namespace {

bench::Run measure_one(const bench::Workload& work) {
    return bench::measure({{"row", [&] { return work; }}}, [](std::string_view, double) {});
}

bench::Run run_of(double reference, double row) {
    return {{{std::string(bench::kReferenceRow), reference, 1}, {"row", row, 1}}, reference};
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

TEST_CASE("a change is relative to the reference") {
    const bench::Baseline old = bench::parse_baseline(bytes_of(bench::json_report(run_of(100, 40), nullptr)));
    const auto change = [&](const bench::Run& run) { return old.change(run, run.timings[1]); };
    CHECK(change(run_of(200, 80)) == 0);
    CHECK(change(run_of(100, 50)) == 25);
    CHECK(change(run_of(200, 40)) == -50);
    CHECK(!old.change(run_of(1, 1), {"other", 1, 1}));
    CHECK_THAT(bench::table_report(run_of(100, 50), &old, 24), contains("+25.0%  SLOWER\n"));
    CHECK_THAT(bench::table_report(run_of(100, 50), &old, 25), contains("+25.0%\n"));
}

TEST_CASE("a report without the reference row still carries its time") {
    const std::string report = bench::json_report({{{"row", 40, 1}}, 100}, nullptr);
    CHECK(bench::parse_baseline(bytes_of(report)).reference == 100);
}

TEST_CASE("a baseline may have other units, repeats and aggregates") {
    const bench::Baseline old = bench::parse_baseline(bytes_of(R"({"benchmarks": [
        {"name": "verify/ed25519/libsodium", "real_time": 50, "time_unit": "us"},
        {"name": "row", "real_time": 2, "time_unit": "ms"},
        {"name": "row", "real_time": 3, "time_unit": "s"},
        {"name": "row_stddev", "run_type": "aggregate", "real_time": 0}]})"));
    CHECK(old.reference == 5e4);
    CHECK(old.nanoseconds.at("row") == 2e6);
    CHECK(old.nanoseconds.size() == 2);
}

}  // namespace
}  // namespace edhs::test
