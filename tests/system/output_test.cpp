#include <sys/resource.h>

#include <csignal>

#include "edhs/files.hpp"
#include "support/scratch.hpp"
#include "system/log_file.hpp"

namespace edhs {
namespace {

/// While it lives, no file can grow past `size`, as on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t size) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{size, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &before_);
        static_cast<void>(std::signal(SIGXFSZ, handler_));
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

TEST_CASE("a log keeps what it holds, and ends a torn line before it goes on") {
    const test::Scratch scratch;
    LogFile(scratch.path("log")).append("one\n");
    LogFile(scratch.path("log")).append("two\n");
    CHECK(scratch.read("log") == "one\ntwo\n");
    scratch.write("log", "one\ntw");
    LogFile(scratch.path("log")).append("three\n");
    CHECK(scratch.read("log") == "one\ntw\nthree\n");
}

TEST_CASE("a full disk leaves a log in whole lines, and they are counted") {
    const std::string lines = "ab\ncd\nef\n";
    for (std::size_t room = 0; room < lines.size(); ++room) {
        const test::Scratch scratch;
        scratch.write("log", "old\n");
        LogFile log(scratch.path("log"));
        const std::string error = test::error_of([&] {
            const FileSizeLimit limit(4 + room);
            log.append(lines);
        });
        CHECK_THAT(error, test::contains("cannot write"));
        CHECK(log.lines_written() == room / 3);
        log.append("new\n");
        CHECK(scratch.read("log") == "old\n" + lines.substr(0, room / 3 * 3) + "new\n");
    }
}

TEST_CASE("no output goes over a database or the files beside it") {
    const test::Scratch scratch;
    std::string database = "SQLite format 3";
    database.resize(512);
    scratch.write("db", database);
    for (const char* name : {"db", "db-journal", "db-wal", "db-shm"}) {
        CHECK_THAT(test::error_of([&] { write_file(scratch.path(name), {}); }), test::contains("a database"));
        CHECK_THAT(test::error_of([&] { LogFile log(scratch.path(name)); }), test::contains("a database"));
    }
    CHECK(scratch.read("db") == database);
    CHECK_NOTHROW(write_file(scratch.path("travel-journal"), {}));
}

TEST_CASE("a partial result replaces neither a file nor an earlier partial result") {
    const test::Scratch scratch;
    const auto partial = [&](std::string_view text) {
        OutputFile file(scratch.path("out"));
        file.write(bytes_of(text));
        return file.commit_partial();
    };
    CHECK(partial("first") == std::nullopt);
    CHECK(partial("second") == scratch.path("out.partial"));
    CHECK(partial("third") == scratch.path("out.partial2"));
    CHECK(scratch.read("out") == "first");
    CHECK(scratch.read("out.partial") == "second");
    CHECK(scratch.read("out.partial2") == "third");
}

}  // namespace
}  // namespace edhs
