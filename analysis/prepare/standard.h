/* The names that ISO C reserves for its library. */
#ifndef VOUCH_PREPARE_STANDARD_H
#define VOUCH_PREPARE_STANDARD_H

#include <stdbool.h>

bool standard_has_function(const char *name);
bool standard_is_long_jump(const char *name);

/* Whether `name` is one of the `words`, each of which stands between spaces. */
bool is_among(const char *name, const char *words);

#endif
