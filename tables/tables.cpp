#include "tables/tables.hpp"

// The assembler includes each file as read-only data, which costs nothing until a page of it is touched.
#define EDHS_EMBED(name)                                             \
    asm(".pushsection .rodata.edhs_table_" #name                     \
        ", \"a\"\n"                                                  \
        ".balign 128\n"                                              \
        ".globl edhs_table_" #name                                   \
        "\n"                                                         \
        ".hidden edhs_table_" #name                                  \
        "\n"                                                         \
        "edhs_table_" #name ": .incbin \"" EDHS_TABLES_DIR "/" #name \
        ".bin\"\n"                                                   \
        ".popsection")

EDHS_EMBED(ed25519_odd);
EDHS_EMBED(ed25519_comb);
EDHS_EMBED(search_filter);
EDHS_EMBED(search_index);
EDHS_EMBED(search_offsets);
EDHS_EMBED(ed448_odd);
