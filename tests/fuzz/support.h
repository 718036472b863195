/* What the fuzz targets share. Each *_fuzz.c is one libFuzzer program, which scripts/fuzz runs. */
#ifndef VOUCH_TESTS_FUZZ_SUPPORT_H
#define VOUCH_TESTS_FUZZ_SUPPORT_H

#include "analysis/cfa/unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input up to its first zero byte. The caller frees it. */
char *fuzz_text(const uint8_t *data, size_t size);

/* A file in memory that holds the input and is open at its start. The next call replaces it. */
int fuzz_file(const uint8_t *data, size_t size);
/* The same, by name. */
const char *fuzz_path(const uint8_t *data, size_t size);

/* A new copy of the unit of tests/data/fuzz/scope.c, which has an annotation in each place. */
struct unit *fuzz_scope(void);

/* The law of every reader: it gives either a result or an error with a cause. */
void assert_result_or_error(bool has_result, const GError *error);

#endif
