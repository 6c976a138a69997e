/* What a test of the C API checks with. Its main returns whether any check has failed. */
#ifndef EDHS_TESTS_CHECK_H
#define EDHS_TESTS_CHECK_H

#include <edhs/edhs.h>
#include <stdio.h>
#include <string.h>

static int failures;

static void check(int holds, const char* text, int line) {
    if (holds) return;
    printf("line %d: %s (last reason: %s)\n", line, text, edhs_last_reason());
    ++failures;
}
#define CHECK(condition) check(condition, #condition, __LINE__)

static int reason_has(const char* text) { return strstr(edhs_last_reason(), text) != NULL; }

#endif
