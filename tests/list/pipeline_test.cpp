// The threaded pipeline and the row reader under it. Catch2's assertions stay on the main thread.
#include "list/pipeline.hpp"

#include <unistd.h>

#include <atomic>
#include <thread>

#include "base/output_file.hpp"
#include "list/text_source.hpp"
#include "support/catch.hpp"

namespace edhs::list {
namespace {

using test::contains;
using test::error_of;
using test::TextSource;

std::string numbered_list(std::size_t count) {
    std::string text;
    for (std::size_t line = 1; line <= count; ++line) text += "{\"id\":" + std::to_string(line) + "}\n";
    return text;
}

/// Copies each row into its outcome, and takes an uneven time over it, so that blocks overtake each other.
Outcomes echo_rows(std::span<const Row> rows) {
    std::this_thread::sleep_for(std::chrono::microseconds(rows.front().number * 7919 % 1000));
    Outcomes outcomes;
    for (const Row& row : rows) outcomes.push_back({.line = row.number, .reason = std::string(row.text)});
    return outcomes;
}

Report append_rows_to(std::string& text) {
    return [&text](const Outcomes& outcomes, double) {
        for (const Outcome& outcome : outcomes) text += outcome.reason + "\n";
    };
}

TEST_CASE("every row is reported once, in order") {
    const std::string text = numbered_list(20000);
    for (const unsigned threads : {1U, 2U, 40U}) {
        for (const bool slow_rows : {false, true}) {
            TextSource source(text, 1000);
            RowReader rows({source, "list"});
            std::string reported;
            run_pipeline(rows, {threads, slow_rows}, echo_rows, append_rows_to(reported));
            CHECK((reported == text));
        }
    }
}

TEST_CASE("reading does not run far ahead of a slow block") {
    const std::string text = numbered_list(40000);
    TextSource source(text, 1 << 16);
    RowReader rows({source, "list"});
    std::atomic<std::size_t> checked = 0;
    std::size_t checked_at_first_report = 0;
    const auto check = [&](std::span<const Row> block) {
        if (block.front().number == 1) std::this_thread::sleep_for(std::chrono::milliseconds(150));
        checked += block.size();
        return Outcomes(block.size());
    };
    run_pipeline(rows, {.threads = 2}, check, [&](const Outcomes&, double) {
        if (checked_at_first_report == 0) checked_at_first_report = checked;
    });
    CHECK(checked == 40000);
    CHECK(checked_at_first_report <= 4 * 4096);
}

TEST_CASE("the rows before a fault of the input are reported") {
    const std::string good = numbered_list(9000);
    const std::string text = good + std::string(kMaxLineSize + 1, 'x') + "\n" + good;
    TextSource source(text, 1 << 16);
    RowReader rows({source, "list"});
    std::string reported;
    CHECK_THAT(error_of([&] { run_pipeline(rows, {.threads = 4}, echo_rows, append_rows_to(reported)); }),
               contains("list: line 9001: the line is longer"));
    CHECK((reported == good));
}

TEST_CASE("a failed check stops all threads, and nothing after it is reported") {
    const std::string text = numbered_list(20000);
    TextSource source(text, 1 << 16);
    RowReader rows({source, "list"});
    const auto check = [](std::span<const Row> block) {
        if (block.front().number <= 5000 && block.back().number >= 5000) throw Error("planted");
        return echo_rows(block);
    };
    std::string reported;
    CHECK_THAT(error_of([&] { run_pipeline(rows, {.threads = 40}, check, append_rows_to(reported)); }),
               contains("planted"));
    CHECK(numbered_list(4999).starts_with(reported));
}

TEST_CASE("a failed report ends the run while another thread waits for input") {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    InputFile input(ends[0], "pipe");
    write_all(ends[1], bytes_of(numbered_list(1)), "pipe");
    RowReader rows(input);
    const auto refuse = [](const Outcomes&, double) { throw Error("planted"); };
    CHECK_THAT(error_of([&] { run_pipeline(rows, {.threads = 3}, echo_rows, refuse); }), contains("planted"));
    close(ends[1]);
}

TEST_CASE("rows do not depend on how the text is cut into pieces") {
    const std::u16string wide =
        u"\ufeffTitle\r\nsignature;message\r\n;\r\na;\"\u00e9\r\n\U0001f600\"\r\nb;\"open\r\nc;d";
    const std::string_view text(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
    for (std::size_t piece = 1; piece <= 9; ++piece) {
        TextSource source(text, piece);
        RowReader rows({source, "list"});
        std::string seen;
        for (Row row; rows.next(row, {}) == Got::one;) {
            seen.append(std::to_string(row.number)).append("=").append(row.text).append("|");
        }
        CHECK(seen == "4=a;\"\u00e9\r\n\U0001f600\"|6=b;\"open|7=c;d|");
    }
}

}  // namespace
}  // namespace edhs::list
