/* What several files of models use. */
#ifndef VOUCH_LIBRARY_SHARED_H
#define VOUCH_LIBRARY_SHARED_H

#include "library/primitives.h"

enum {
    END_OF_FILE = -1,
    ERROR_NO_MEMORY = 12,
    ERROR_INVALID = 22,
    ERROR_DOMAIN = 33,
    ERROR_RANGE = 34
};

/* errno. It is exported, so that functions without a body may write it. */
extern int error_number;

/* These are macros because every call in a model costs a copy of the callee. */
#define SET_ANY_ERROR()                                                                            \
    do {                                                                                           \
        int cause = __vouch_any_int(FROM_OUTSIDE);                                                 \
        __vouch_assume(cause > 0);                                                                 \
        error_number = cause;                                                                      \
    } while (0)

#define CHECK_APART(target, target_size, source, source_size)                                      \
    __vouch_check_apart(                                                                           \
        !__vouch_same_object(target, source) ||                                                    \
            ((size_t)((const char *)(source) - (const char *)(target)) >= (target_size) &&         \
             (size_t)((const char *)(target) - (const char *)(source)) >= (source_size)),          \
        target, source)

size_t string_length(const char *text);
size_t bounded_length(const char *text, size_t limit);
void *iso_malloc(size_t size);

#endif
