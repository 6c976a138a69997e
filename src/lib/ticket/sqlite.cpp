#include "ticket/sqlite.hpp"

#include <dlfcn.h>

#include "edhs/error.hpp"

namespace edhs::ticket {

#ifdef EDHS_LINK_SQLITE  // A static program can load nothing.
#define EDHS_ADDRESS(name) &sqlite3_##name,
#else
#define EDHS_ADDRESS(name) reinterpret_cast<decltype(&sqlite3_##name)>(sqlite_symbol("sqlite3_" #name)),

namespace {

void* sqlite_symbol(const char* name) {
    void* library = dlopen("libsqlite3.so.0", RTLD_LAZY | RTLD_LOCAL);
    if (void* address = library != nullptr ? dlsym(library, name) : nullptr) return address;
    throw Error(ErrorKind::unsupported, std::string("cannot load SQLite: ") + dlerror(),
                "install it; Debian's package is libsqlite3-0");
}

}  // namespace
#endif

const Sqlite& sqlite() {
    static const Sqlite functions{EDHS_SQLITE_FUNCTIONS(EDHS_ADDRESS)};
    return functions;
}

}  // namespace edhs::ticket
