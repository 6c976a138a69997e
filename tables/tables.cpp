#include "tables/tables.hpp"

#include "tables/search_table.hpp"

#ifdef __APPLE__
#define EDHS_SECTION(name) "__TEXT,__const"
#define EDHS_HIDDEN ".private_extern "
#define EDHS_SYMBOL(name) "_edhs_table_" #name
#else
#define EDHS_SECTION(name) ".rodata.edhs_table_" #name ", \"a\""
#define EDHS_HIDDEN ".hidden "
#define EDHS_SYMBOL(name) "edhs_table_" #name
#endif

// The assembler includes each file as read-only data, which costs nothing until a page of it is touched.
// clang-format off
#define EDHS_EMBED(Type, name)                                                  \
    asm(".pushsection " EDHS_SECTION(name) "\n"                                 \
        ".balign 128\n"                                                         \
        ".globl " EDHS_SYMBOL(name) "\n"                                        \
        EDHS_HIDDEN EDHS_SYMBOL(name) "\n"                                      \
        EDHS_SYMBOL(name) ": .incbin \"" EDHS_TABLES_DIR "/" #name ".bin\"\n"   \
        ".popsection");                                                         \
    extern "C" const std::Type edhs_table_##name[];                             \
    const std::Type* edhs::tables::name() { return edhs_table_##name; }
// clang-format on

EDHS_EMBED(uint64_t, ed25519_odd)
EDHS_EMBED(uint64_t, ed25519_comb)
EDHS_EMBED(uint64_t, search_filter)
EDHS_EMBED(uint32_t, search_index)
EDHS_EMBED(uint64_t, search_offsets)
EDHS_EMBED(uint64_t, ed448_odd)
EDHS_EMBED(uint64_t, walks_48)
EDHS_EMBED(uint64_t, walks_56)
EDHS_EMBED(uint64_t, walks_64)
