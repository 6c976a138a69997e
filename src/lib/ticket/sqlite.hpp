// SQLite is loaded when it is first needed. To link it would add to the start of every command, and only a
// gate uses it.
#pragma once

#include <sqlite3.h>

namespace edhs::ticket {

// clang-format off
#define EDHS_SQLITE_FUNCTIONS(X) \
    X(open_v2) X(close_v2) X(db_readonly) X(busy_timeout) X(file_control) X(errcode) X(errmsg) X(changes) \
    X(prepare_v2) X(step) X(reset) X(finalize) X(bind_text) X(bind_blob) X(bind_int) X(column_int) X(column_text)
// clang-format on

/// The member `step` is `sqlite3_step`, and so on.
struct Sqlite {
#define EDHS_MEMBER(name) decltype(&sqlite3_##name) name;  // NOLINT(bugprone-macro-parentheses)
    EDHS_SQLITE_FUNCTIONS(EDHS_MEMBER)
#undef EDHS_MEMBER
};

/// Throws `Error` if the library is not installed.
const Sqlite& sqlite();

}  // namespace edhs::ticket
