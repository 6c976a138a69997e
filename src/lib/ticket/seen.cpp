#include "ticket/seen.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "base/text.hpp"
#include "ticket/sqlite.hpp"

namespace edhs::ticket {
namespace {

constexpr int kApplicationId = 0x65646873;  // "edhs"
constexpr int kSchemaVersion = 1;
constexpr std::chrono::milliseconds kLockTimeout = std::chrono::seconds(30);

// The message has no type, so SQLite converts nothing: it is text or a blob, as `bind_message` gives it.
constexpr const char* kSchema =
    "CREATE TABLE seen (message NOT NULL PRIMARY KEY, first_seen TEXT NOT NULL, key TEXT NOT NULL, "
    "signer TEXT, bits INTEGER NOT NULL) WITHOUT ROWID";

/// The text must last until the statement has run.
int bind_text(sqlite3_stmt* statement, int place, std::string_view text) {
    // A null pointer would stand for NULL.
    return sqlite().bind_text(statement, place, text.empty() ? "" : text.data(),
                              static_cast<int>(text.size()), nullptr);
}

/// As text wherever SQL can treat it so. The bytes decide, so one message always has one form.
int bind_message(sqlite3_stmt* statement, ByteView message) {
    const std::string_view text = text_of(message);
    if (is_utf8(text) && text.find('\0') == std::string_view::npos) return bind_text(statement, 1, text);
    return sqlite().bind_blob(statement, 1, message.data(), static_cast<int>(message.size()), nullptr);
}

}  // namespace

Seen::Seen(std::string path) : path_(std::move(path)) {
    open();
    run("PRAGMA synchronous = FULL");
    check_or_create_schema();
    use_write_ahead_log();
    run("PRAGMA cache_size = -16384");  // KiB: more than one transaction can touch.
    insert_ = prepare(
        "INSERT INTO seen (message, first_seen, key, signer, bits) "
        "VALUES (?, ?, ?, nullif(?, ''), ?) ON CONFLICT (message) DO NOTHING");
    select_ = prepare("SELECT first_seen FROM seen WHERE message = ?");
}

void Seen::open() {
    if (path_.empty() || path_ == "-") {
        throw Error(ErrorKind::bad_argument, "the database of seen messages must be a file", "name one");
    }
    // SQLite would take a device, or a file of one byte, for an empty database.
    struct stat status {};
    if (stat(path_.c_str(), &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size == 1))
        throw not_ours();

    // With a folder before it, no name can mean ":memory:" or a URI.
    const std::string name = path_.starts_with('/') ? path_ : "./" + path_;
    sqlite3* database = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    const int result = sqlite().open_v2(name.c_str(), &database, flags, nullptr);
    database_ = {database, sqlite().close_v2};
    if (result != SQLITE_OK) throw failure();
    if (sqlite().db_readonly(database, "main") != 0) {
        throw Error(ErrorKind::write, "cannot write the database " + path_ + ": it is read-only",
                    "check its permissions");
    }
    sqlite().busy_timeout(database, static_cast<int>(kLockTimeout.count()));
}

void Seen::check_or_create_schema() {
    run("BEGIN IMMEDIATE");
    const int owner = run("PRAGMA application_id"), version = run("PRAGMA user_version");
    if (owner == 0 && version == 0 && run("SELECT count(*) FROM sqlite_master") == 0) {
        run("PRAGMA application_id = " + std::to_string(kApplicationId));
        run("PRAGMA user_version = " + std::to_string(kSchemaVersion));
        run(kSchema);
    } else if (owner != kApplicationId) {
        throw not_ours();
    } else if (version != kSchemaVersion) {
        throw Error(ErrorKind::unsupported,
                    "the database " + path_ + " has schema version " + std::to_string(version) + ", not " +
                        std::to_string(kSchemaVersion),
                    "use the edhs that made it");
    }
    run("COMMIT");
}

/// Then a commit is one write, and whoever queries the database never holds up a gate.
void Seen::use_write_ahead_log() {
    // For this one statement SQLite does not wait for a lock by itself.
    const auto deadline = std::chrono::steady_clock::now() + kLockTimeout;
    const Statement change = prepare("PRAGMA journal_mode = WAL");
    for (int result; (result = sqlite().step(change.get())) != SQLITE_DONE;) {
        if (result == SQLITE_ROW) continue;
        if (result != SQLITE_BUSY || std::chrono::steady_clock::now() > deadline) throw failure();
        sqlite().reset(change.get());
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

void Seen::admit(std::span<ScanAnswer> answers, Time now) {
    if (std::ranges::find(answers, ScanStatus::valid, &ScanAnswer::status) == answers.end()) return;
    const std::string time = format_time(now);
    run("BEGIN IMMEDIATE");
    try {
        // Writes to a file that has lost its name would succeed, and be forgotten.
        int has_moved = 0;
        sqlite().file_control(database_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
        if (has_moved != 0) {
            throw Error(ErrorKind::changed, "the database " + path_ + " was moved or deleted while in use");
        }
        for (ScanAnswer& answer : answers) {
            if (answer.status == ScanStatus::valid) record(answer, time);
        }
        run("COMMIT");
    } catch (...) {
        sqlite().reset(insert_.get());
        sqlite().reset(select_.get());
        sqlite().step(prepare("ROLLBACK").get());  // It fails if SQLite has rolled back already.
        throw;
    }
}

void Seen::record(ScanAnswer& answer, const std::string& now) {
    const auto bound = [&](int result) {
        if (result != SQLITE_OK) throw failure();
    };
    bound(bind_message(insert_.get(), answer.message));
    bound(bind_text(insert_.get(), 2, now));
    bound(bind_text(insert_.get(), 3, answer.key->origin));
    bound(bind_text(insert_.get(), 4, answer.key->signer()));
    bound(sqlite().bind_int(insert_.get(), 5, static_cast<int>(answer.bits)));
    step(insert_);
    sqlite().reset(insert_.get());
    if (sqlite().changes(database_.get()) == 1) return;

    bound(bind_message(select_.get(), answer.message));
    const unsigned char* first = step(select_) ? sqlite().column_text(select_.get(), 0) : nullptr;
    if (first == nullptr) throw not_ours();
    answer.status = ScanStatus::duplicate;
    answer.first_seen = reinterpret_cast<const char*>(first);
    sqlite().reset(select_.get());
}

Seen::Statement Seen::prepare(const char* sql) const {
    sqlite3_stmt* statement = nullptr;
    if (sqlite().prepare_v2(database_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) throw failure();
    return {statement, sqlite().finalize};
}

bool Seen::step(const Statement& statement) const {
    const int result = sqlite().step(statement.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) throw failure();
    return result == SQLITE_ROW;
}

int Seen::run(const std::string& sql) const {
    const Statement statement = prepare(sql.c_str());
    return step(statement) ? sqlite().column_int(statement.get(), 0) : 0;
}

Error Seen::failure() const {
    const int code = sqlite().errcode(database_.get());
    if (code == SQLITE_NOTADB) return not_ours();
    const char* hint = code == SQLITE_BUSY ? "another program held it for 30 s; end that one's transaction"
                       : code == SQLITE_CANTOPEN || code == SQLITE_READONLY
                           ? "check that its folder exists and can be written"
                           : "";
    return Error(ErrorKind::write,
                 "cannot use the database " + path_ + ": " + sqlite().errmsg(database_.get()), hint);
}

Error Seen::not_ours() const {
    return Error(ErrorKind::malformed, path_ + " is not a database of seen messages that edhs made",
                 "name a gate's database, or a new file");
}

}  // namespace edhs::ticket
