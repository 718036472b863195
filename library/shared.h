/* What several files of models use. */
#ifndef VOUCH_LIBRARY_SHARED_H
#define VOUCH_LIBRARY_SHARED_H

#include "library/primitives.h"

enum {
    END_OF_FILE = -1,
    ERROR_NO_MEMORY = 12,
    ERROR_INVALID = 22,
    ERROR_RANGE = 34
};

/* errno. It is exported, so that functions without a body may write it. */
extern int error_number;

/* The models are compiled for the target, and must allow for its C library. */
#ifdef __gnu_linux__
#define IS_GLIBC 1
#else
#define IS_GLIBC 0
#endif

#define IGNORED __attribute__((unused))

#define IS_BETWEEN(value, low, high) ((unsigned)(value) - (low) <= (unsigned)((high) - (low)))
#define IS_SPACE(value) (((value) == ' ') | IS_BETWEEN(value, '\t', '\r'))
#define TO_LOWER(value) (IS_BETWEEN(value, 'A', 'Z') ? (value) + ('a' - 'A') : (value))

/* These are macros because every call in a model costs a copy of the callee. */
#define SET_ERROR(cause)                                                                           \
    do {                                                                                           \
        if (__vouch_reads_errno())                                                                 \
            error_number = (cause);                                                                \
    } while (0)
#define MAY_SET_ERROR() SET_ERROR(__vouch_any_int(FROM_UNMODELLED))

#define CHECK_APART(target, target_size, source, source_size)                                      \
    __vouch_check_apart(                                                                           \
        (!__vouch_same_object(target, source)) |                                                   \
            (((size_t)((const char *)(source) - (const char *)(target)) >= (target_size)) &        \
             ((size_t)((const char *)(target) - (const char *)(source)) >= (source_size))),        \
        target, source)

size_t string_length(const char *text);
size_t bounded_length(const char *text, size_t limit);
int iso_putchar(int character);
void *iso_memcpy(void *target, const void *source, size_t size);
void *iso_memmove(void *target, const void *source, size_t size);
void *iso_memset(void *target, int byte, size_t size);
char *iso_strcpy(char *target, const char *source);
char *iso_strncpy(char *target, const char *source, size_t size);
char *iso_strcat(char *target, const char *source);
char *iso_strncat(char *target, const char *source, size_t limit);
int print_to_string(char *target, size_t least, size_t most);
int print_to_buffer(char *target, size_t size, size_t least, size_t most);

#endif
