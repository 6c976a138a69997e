// The file has a rollback journal, which is there only while a change is being written. So at any other time
// the one file is whole, and its locks hold under every name that it has. A write-ahead log would be quicker,
// but keeps admissions and locks in files beside the name.
#include "ticket/database.hpp"

#include <sqlite3.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/text.hpp"

namespace edhs::ticket {
namespace {

constexpr std::uint64_t kApplicationId = 0x65646873;  // "edhs"
constexpr int kLockTimeoutMs = 30'000;

// Each step leads to the next version of the schema, and a new file takes them all. A message has no type, so
// SQLite converts nothing: it is text or a blob, as `bind` gives it. Triggers write the history, so that it
// also has what someone does by hand.
constexpr const char* kSchemaSteps[] = {
    R"(
PRAGMA application_id = 0x65646873;
CREATE TABLE seen (message NOT NULL PRIMARY KEY, first_seen TEXT NOT NULL, key TEXT NOT NULL, signer TEXT,
    bits INTEGER NOT NULL) WITHOUT ROWID;
PRAGMA user_version = 1;)",
    R"(
ALTER TABLE seen ADD gate TEXT;
ALTER TABLE seen ADD scan TEXT;
CREATE TABLE history (id INTEGER PRIMARY KEY AUTOINCREMENT, status TEXT NOT NULL, message NOT NULL,
    signer TEXT, first_seen TEXT NOT NULL, gate TEXT, scan TEXT, undone_at TEXT, undone_gate TEXT, undo TEXT);
CREATE INDEX exceptions ON history (message) WHERE status != 'valid';
INSERT INTO history (status, message, signer, first_seen)
    SELECT 'valid', message, coalesce(signer, key), first_seen FROM seen ORDER BY first_seen;
CREATE TRIGGER admitted AFTER INSERT ON seen BEGIN
    INSERT INTO history (status, message, signer, first_seen, gate, scan)
    VALUES ('valid', new.message, coalesce(new.signer, new.key), new.first_seen, new.gate, new.scan);
END;
CREATE TRIGGER undone AFTER DELETE ON seen BEGIN
    INSERT INTO history (status, message, signer, first_seen, gate, scan, undone_at)
    VALUES ('undone', old.message, coalesce(old.signer, old.key), old.first_seen, old.gate, old.scan,
        strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));
END;
CREATE TABLE answers (scan TEXT NOT NULL PRIMARY KEY, payload_sha256 TEXT NOT NULL, status TEXT NOT NULL,
    message NOT NULL, key TEXT, signer TEXT, bits INTEGER, first_seen TEXT, gate TEXT, reason TEXT)
    WITHOUT ROWID;
CREATE TABLE settings (name TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
PRAGMA user_version = 2;)",
};

bool is_same_file(const std::string& one, const std::string& other) {
    struct stat a {};
    struct stat b {};
    return stat(one.c_str(), &a) == 0 && stat(other.c_str(), &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

}  // namespace

Database::Database(std::string path, bool create) : path_(std::move(path)) {
    if (path_.empty() || path_ == "-") {
        throw Error(ErrorKind::bad_argument, "the database of seen messages must be a file", "name one");
    }
    // SQLite would take a device, or a file of one byte, for an empty database.
    struct stat status {};
    if (stat(path_.c_str(), &status) == 0) {
        if (!S_ISREG(status.st_mode) || status.st_size == 1) throw not_ours();
    } else if (errno == ENOENT && !create) {
        throw Error(ErrorKind::read, "there is no database " + path_, "check its name")
            .with(Remedy::create_database);
    }
    // With a folder before it, no name can mean ":memory:" or a URI.
    open(path_.starts_with('/') ? path_ : "./" + path_, create);
    read([&] { check_owner(create); });
    upgrade();
    follow_claimed_name();
}

void Database::open(const std::string& path, bool create) {
    statements_.clear();
    sqlite3* handle = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    const int result = sqlite3_open_v2(path.c_str(), &handle, flags, nullptr);
    handle_ = {handle, sqlite3_close_v2};
    if (result != SQLITE_OK) throw failure();
    if (sqlite3_db_readonly(handle, "main") != 0) {
        throw Error(ErrorKind::write, "cannot write the database " + path_ + ": it is read-only",
                    "check its permissions");
    }
    sqlite3_busy_timeout(handle, kLockTimeoutMs);
    // A change is made by deleting the journal, and EXTRA waits for that to reach the disk too. The cache, in
    // KiB, is more than a block of scans can touch.
    execute(
        "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_size = -16384; "
        "PRAGMA temp_store = MEMORY");
}

void Database::check_owner(bool create) {
    const std::uint64_t owner = number("PRAGMA application_id"), version = number("PRAGMA user_version");
    if (owner == 0 && version == 0 && number("SELECT count(*) FROM sqlite_master") == 0) {
        if (create) return;
        throw Error(ErrorKind::malformed, "the database " + path_ + " is an empty file",
                    "put a backup in its place")
            .with(Remedy::create_database);
    }
    if (owner != kApplicationId || version == 0) throw not_ours();
    if (version > std::size(kSchemaSteps)) {
        throw Error(ErrorKind::unsupported,
                    "the database " + path_ + " has schema version " + std::to_string(version) + ", not " +
                        std::to_string(std::size(kSchemaSteps)),
                    "use the edhs that made it");
    }
}

void Database::upgrade() {
    // This takes a write-ahead log, which version 1 had, into the file.
    if (sqlite3_exec(handle_.get(), "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr) != SQLITE_OK) {
        const Error error = failure();
        if (sqlite3_errcode(handle_.get()) != SQLITE_BUSY) throw Error(error);
        throw Error(error.kind(), error.what(), "an older edhs may have it open; stop that one first");
    }
    if (number("PRAGMA user_version") == std::size(kSchemaSteps)) return;
    write([&] {
        for (std::uint64_t step = number("PRAGMA user_version"); step < std::size(kSchemaSteps); ++step) {
            execute(kSchemaSteps[step]);
        }
    });
}

// The journal is named after the database, and whoever comes after a crash must find it.
void Database::claim_name() {
    write([&] {
        if (setting("path") != real_path()) set("path", real_path());
    });
}

void Database::follow_claimed_name() {
    const std::string claimed = setting("path");
    if (claimed != real_path() && is_same_file(claimed, real_path())) open(claimed, false);
}

void Database::hide_from_others() const {
    // If it is someone else's file, that is for them to decide.
    struct stat status {};
    if (stat(real_path().c_str(), &status) == 0) chmod(real_path().c_str(), status.st_mode & 07770U);
}

void Database::transact(const char* begin, const std::function<void()>& work) {
    const std::lock_guard lock(mutex_);
    // Writes to a file that has lost its name would succeed, and be forgotten.
    int has_moved = 0;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (has_moved != 0) {
        throw Error(ErrorKind::changed, "the database " + path_ + " was moved or deleted while in use");
    }
    query(begin).next();
    try {
        work();
        query("COMMIT").next();
    } catch (...) {
        // It fails if SQLite has rolled back already.
        sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::write_in_place(const std::function<void()>& work) {
    const std::lock_guard lock(mutex_);
    const auto restore = [](sqlite3* handle) {
        return sqlite3_exec(handle, "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr);
    };
    const Owned<sqlite3> restored(handle_.get(), restore);
    execute("PRAGMA journal_mode = MEMORY");
    write(work);
}

void Database::execute(const char* sql) {
    if (sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) throw failure();
}

sqlite3_stmt* Database::compiled(const char* sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) throw failure();
    statements_.emplace(sql, Owned<sqlite3_stmt>(statement, sqlite3_finalize));
    return statement;
}

std::uint64_t Database::number(const char* sql) {
    Query result = query(sql);
    return result.next() ? result.number(0) : 0;
}

std::string Database::setting(std::string_view name) {
    Query result = query("SELECT value FROM settings WHERE name = ?", name);
    return result.next() ? result.text(0) : std::string();
}

void Database::set(std::string_view name, std::string_view value) {
    change("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value);
}

bool Database::has_changed() const { return sqlite3_changes(handle_.get()) > 0; }

std::string Database::real_path() const { return sqlite3_db_filename(handle_.get(), "main"); }

Error Database::failure() const {
    const int code = sqlite3_errcode(handle_.get());
    if (code == SQLITE_NOTADB) return not_ours();
    const char* hint = code == SQLITE_BUSY ? "another program held it for 30 s; end that one's transaction"
                       : code == SQLITE_CANTOPEN || code == SQLITE_READONLY
                           ? "check that its folder exists and can be written"
                           : "";
    return Error(ErrorKind::write, "cannot use the database " + path_ + ": " + sqlite3_errmsg(handle_.get()),
                 hint);
}

Error Database::not_ours() const {
    return Error(ErrorKind::malformed, path_ + " is not a database of seen messages that edhs made",
                 "name a gate's database, or a new file");
}

Database::Query::Query(const Database& database, sqlite3_stmt* statement)
    : database_(&database), statement_(statement, sqlite3_reset) {}

bool Database::Query::next() {
    const int result = sqlite3_step(statement_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) throw database_->failure();
    return result == SQLITE_ROW;
}

void Database::Query::bind(std::uint64_t number) {
    if (sqlite3_bind_int64(statement_.get(), ++bound_, static_cast<sqlite3_int64>(number)) != SQLITE_OK)
        throw database_->failure();
}

void Database::Query::bind(std::string_view text) {
    if (sqlite3_bind_text64(statement_.get(), ++bound_, text.empty() ? nullptr : text.data(), text.size(),
                            SQLITE_TRANSIENT, SQLITE_UTF8) != SQLITE_OK) {
        throw database_->failure();
    }
}

/// As text wherever SQL can treat it so. The bytes decide, so one message always has one form.
void Database::Query::bind(ByteView message) {
    const std::string_view text = message.empty() ? "" : text_of(message);  // A null pointer would be null.
    sqlite3_stmt* statement = statement_.get();
    const int result =
        is_utf8(text) && text.find('\0') == std::string_view::npos
            ? sqlite3_bind_text64(statement, ++bound_, text.data(), text.size(), SQLITE_TRANSIENT,
                                  SQLITE_UTF8)
            : sqlite3_bind_blob64(statement, ++bound_, text.data(), text.size(), SQLITE_TRANSIENT);
    if (result != SQLITE_OK) throw database_->failure();
}

std::uint64_t Database::Query::number(int column) const {
    return static_cast<std::uint64_t>(sqlite3_column_int64(statement_.get(), column));
}

std::string_view Database::Query::view(int column) const {
    const void* data = sqlite3_column_blob(statement_.get(), column);
    return {static_cast<const char*>(data),
            static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::string Database::Query::text(int column) const { return std::string(view(column)); }

Bytes Database::Query::bytes(int column) const {
    const ByteView data = bytes_of(view(column));
    return {data.begin(), data.end()};
}

}  // namespace edhs::ticket
