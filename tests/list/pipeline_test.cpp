// The threaded pipeline. Catch2's assertions stay on the main thread.
#include "stream/pipeline.hpp"

#include <unistd.h>

#include <atomic>
#include <thread>

#include "edhs/files.hpp"
#include "list/rows.hpp"
#include "list/text_source.hpp"
#include "support/catch.hpp"
#include "system/descriptors.hpp"

namespace edhs::list {
namespace {

using namespace stream;
using test::contains;
using test::error_of;
using test::TextSource;
using Work = std::function<void(std::span<const Row>, Turn&)>;

void run_on(const ListInput& input, const PipelineOptions& options, const Work& work) {
    struct Caller final : Worker {
        explicit Caller(Work function) : call(std::move(function)) {}
        void work(std::span<const Row> rows, Turn& turn) override { call(rows, turn); }
        Work call;
    };
    RowReader rows(input, {}, Needs::message);
    run_pipeline(rows, options, [&] { return std::make_unique<Caller>(work); });
}

void run_on(const std::string& text, const PipelineOptions& options, const Work& work) {
    TextSource source(text, 10000);
    run_on({source, "list"}, options, work);
}

std::string numbered_list(std::size_t count) {
    std::string text;
    for (std::size_t line = 1; line <= count; ++line) text += "{\"id\":" + std::to_string(line) + "}\n";
    return text;
}

/// Posts a step for each row, and takes an uneven time, so that blocks overtake each other.
Work echo_to(std::string& text) {
    return [&text](std::span<const Row> rows, Turn& turn) {
        for (const Row& row : rows) {
            if (row.number % 1000 == 0)
                std::this_thread::sleep_for(std::chrono::microseconds(row.number % 7 * 100));
            turn.post([&text, line = std::string(row.text)](double) { text += line + "\n"; });
        }
    };
}

TEST_CASE("every row is answered once, in order") {
    const std::string text = numbered_list(20000);
    for (const unsigned threads : {1U, 2U, 40U}) {
        for (const bool slow_rows : {false, true}) {
            std::string answered;
            run_on(text, {threads, slow_rows}, echo_to(answered));
            CHECK((answered == text));
        }
    }
}

TEST_CASE("a step runs as soon as its turn comes, while its worker goes on") {
    std::atomic<unsigned> steps = 0, workers_that_saw_theirs = 0;
    run_on(numbered_list(2), {.threads = 2, .most_rows = 1}, [&](std::span<const Row> rows, Turn& turn) {
        turn.post([&](double) { ++steps; });
        for (int wait = 0; wait < 60000 && steps < rows[0].number; ++wait) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        if (steps >= rows[0].number) ++workers_that_saw_theirs;
    });
    CHECK(workers_that_saw_theirs == 2);
}

TEST_CASE("reading does not run far ahead of a slow block") {
    std::atomic<std::size_t> seen = 0;
    std::size_t seen_at_first_step = 0;
    run_on(numbered_list(4000), {.threads = 2, .most_rows = 100}, [&](std::span<const Row> rows, Turn& turn) {
        if (rows.front().number == 1) std::this_thread::sleep_for(std::chrono::milliseconds(150));
        seen += rows.size();
        turn.post([&](double) {
            if (seen_at_first_step == 0) seen_at_first_step = seen;
        });
    });
    CHECK(seen == 4000);
    CHECK(seen_at_first_step <= 400);
}

TEST_CASE("the rows before a fault of the input are answered") {
    const std::string good = numbered_list(9000);
    const std::string text = good + std::string(kMaxLineSize + 1, 'x') + "\n" + good;
    std::string answered;
    CHECK_THAT(error_of([&] { run_on(text, {.threads = 4}, echo_to(answered)); }),
               contains("list: line 9001: the line is longer"));
    CHECK((answered == good));
}

TEST_CASE("a failure stops all threads, and nothing after it is answered") {
    const bool in_step = GENERATE(false, true);
    std::string answered;
    const Work work = [&](std::span<const Row> rows, Turn& turn) {
        if (rows.front().number <= 5000 && rows.back().number >= 5000) {
            if (!in_step) throw Error(ErrorKind::malformed, "planted");
            turn.post([](double) { throw Error(ErrorKind::malformed, "planted"); });
        }
        echo_to(answered)(rows, turn);
    };
    CHECK_THAT(error_of([&] { run_on(numbered_list(20000), {.threads = 40}, work); }), contains("planted"));
    CHECK(numbered_list(4999).starts_with(answered));
}

TEST_CASE("a failed step ends the run while another thread waits for input") {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    InputFile input(ends[0], "pipe");
    write_all(ends[1], bytes_of(numbered_list(1)), "pipe");
    const Work refuse = [](std::span<const Row>, Turn& turn) {
        turn.post([](double) { throw Error(ErrorKind::malformed, "planted"); });
    };
    CHECK_THAT(error_of([&] { run_on(input, {.threads = 3}, refuse); }), contains("planted"));
    close(ends[1]);
}

}  // namespace
}  // namespace edhs::list
