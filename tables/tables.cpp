#include "tables/tables.hpp"

#include "tables/search_table.hpp"

// The assembler includes each file as read-only data, which costs nothing until a page of it is touched.
#define EDHS_EMBED(Type, name)                                       \
    asm(".pushsection .rodata.edhs_table_" #name                     \
        ", \"a\"\n"                                                  \
        ".balign 128\n"                                              \
        ".globl edhs_table_" #name                                   \
        "\n"                                                         \
        ".hidden edhs_table_" #name                                  \
        "\n"                                                         \
        "edhs_table_" #name ": .incbin \"" EDHS_TABLES_DIR "/" #name \
        ".bin\"\n"                                                   \
        ".popsection");                                              \
    extern "C" const std::Type edhs_table_##name[];                  \
    const std::Type* edhs::tables::name() { return edhs_table_##name; }

EDHS_EMBED(uint64_t, ed25519_odd)
EDHS_EMBED(uint64_t, ed25519_comb)
EDHS_EMBED(uint64_t, search_filter)
EDHS_EMBED(uint32_t, search_index)
EDHS_EMBED(uint64_t, search_offsets)
EDHS_EMBED(uint64_t, ed448_odd)
