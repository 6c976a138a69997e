// A gate's SQLite file: opening it, transactions and statements. docs/qr.md gives its schema.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace edhs::ticket {

class Database {
public:
    /// A statement that is running.
    class Query {
    public:
        /// Goes to the next row, if there is one.
        bool next();

        // A null gives 0, or nothing.
        [[nodiscard]] std::uint64_t number(int column) const;
        [[nodiscard]] std::string text(int column) const;
        [[nodiscard]] Bytes bytes(int column) const;

    private:
        friend class Database;
        Query(const Database& database, sqlite3_stmt* statement);

        void bind(std::uint64_t number);
        /// An empty text is null.
        void bind(std::string_view text);
        void bind(ByteView message);
        [[nodiscard]] std::string_view view(int column) const;

        const Database* database_;
        std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;  // It is reset, not freed.
        int bound_ = 0;
    };

    /// Opens the database, and brings an older one up to date. Throws `Error`, and changes nothing, if the
    /// file is anything else.
    Database(std::string path, bool create);

    /// Runs `work` in a transaction, while other threads wait. If it throws, nothing is changed.
    void read(const std::function<void()>& work) { transact("BEGIN", work); }
    void write(const std::function<void()>& work) { transact("BEGIN IMMEDIATE", work); }
    /// The same with no journal on the disk, which may be full. A crash in it can damage the file.
    void write_in_place(const std::function<void()>& work);

    // These are for the work of a transaction. `sql` is a literal, and is compiled once.

    template <class... Values>
    [[nodiscard]] Query query(const char* sql, const Values&... values) {
        Query result(*this, compiled(sql));
        (result.bind(values), ...);
        return result;
    }

    /// Tells whether it changed a row.
    template <class... Values>
    bool change(const char* sql, const Values&... values) {
        query(sql, values...).next();
        return has_changed();
    }

    /// The first value of a result, or 0.
    [[nodiscard]] std::uint64_t number(const char* sql);

    /// A value of the table `settings`; empty if there is none.
    [[nodiscard]] std::string setting(std::string_view name);
    void set(std::string_view name, std::string_view value);

    /// Has processes that open this file by a hard link use the name that this one does.
    void claim_name();

    /// Takes the file from those who are neither its owner nor in its group.
    void hide_from_others() const;

private:
    void open(const std::string& path, bool create);
    void check_owner(bool create);
    void upgrade();
    void follow_claimed_name();

    void transact(const char* begin, const std::function<void()>& work);
    void execute(const char* sql);
    sqlite3_stmt* compiled(const char* sql);
    [[nodiscard]] bool has_changed() const;
    [[nodiscard]] std::string real_path() const;
    [[nodiscard]] Error failure() const;
    [[nodiscard]] Error not_ours() const;

    template <class Handle>
    using Owned = std::unique_ptr<Handle, int (*)(Handle*)>;

    std::string path_;  // As the user gave it.
    std::recursive_mutex mutex_;
    Owned<sqlite3> handle_{nullptr, nullptr};
    std::map<const char*, Owned<sqlite3_stmt>> statements_;
};

}  // namespace edhs::ticket
