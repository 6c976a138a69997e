// The database of the messages that gates have admitted. docs/qr.md gives its schema.
#pragma once

#include "edhs/gate.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace edhs::ticket {

class Seen {
public:
    /// Opens the database, or makes it. Throws `Error`, and changes nothing, if the file is anything else.
    explicit Seen(std::string path);

    /// Records the messages of the valid answers, and makes duplicates of those that were there. When it
    /// returns, they are on disk. If it throws, none is recorded and the answers must not be given.
    void admit(std::span<ScanAnswer> answers, Time now);

private:
    template <class Handle>
    using Owned = std::unique_ptr<Handle, int (*)(Handle*)>;
    using Statement = Owned<sqlite3_stmt>;

    void open();
    void check_or_create_schema();
    void use_write_ahead_log();
    void record(ScanAnswer& answer, const std::string& now);

    Statement prepare(const char* sql) const;
    /// Whether it gave a row.
    bool step(const Statement& statement) const;
    /// Runs a statement, and gives the first value of its result, or 0.
    int run(const std::string& sql) const;
    [[nodiscard]] Error failure() const;
    [[nodiscard]] Error not_ours() const;

    std::string path_;
    Owned<sqlite3> database_{nullptr, nullptr};
    Statement insert_{nullptr, nullptr}, select_{nullptr, nullptr};
};

}  // namespace edhs::ticket
