/* The heap. */
#include "library/shared.h"

/* A larger request always fails. */
#define RETURN_NULL_ON_FAILURE(size)                                                               \
    do {                                                                                           \
        if (__vouch_allocation_fails()) {                                                          \
            SET_ERROR(ERROR_NO_MEMORY);                                                            \
            return NULL;                                                                           \
        }                                                                                          \
        if (__vouch_memory_is_bounded())                                                           \
            __vouch_assume((size) <= __PTRDIFF_MAX__);                                             \
    } while (0)

int error_number;

int *iso___errno_location(void)
{
    return &error_number;
}

int *iso___errno(void)
{
    return &error_number;
}

void *iso_malloc(size_t size)
{
    RETURN_NULL_ON_FAILURE(size);
    return __vouch_heap(size);
}

void *iso_calloc(size_t count, size_t size)
{
    RETURN_NULL_ON_FAILURE(count * size);
    if (size)
        __vouch_assume(count <= __SIZE_MAX__ / size);
    return __vouch_zeroed_heap(count * size);
}

void iso_free(void *block)
{
    __vouch_check_free(block);
    __vouch_release(block);
}

/* With a size of 0, glibc frees the block and returns null. Other libraries may not. */
void *iso_realloc(void *block, size_t size)
{
    __vouch_check_free(block);
    if (block && !size && (IS_GLIBC || __vouch_any_bool(FROM_OUTSIDE))) {
        __vouch_release(block);
        return NULL;
    }
    RETURN_NULL_ON_FAILURE(size);
    void *moved = __vouch_heap(size);
    if (block) {
        __vouch_copy(moved, block, __vouch_smaller(__vouch_remaining(block), size));
        __vouch_release(block);
    }
    return moved;
}

static char *duplicate(const char *text, size_t length)
{
    RETURN_NULL_ON_FAILURE(length);
    char *copy = __vouch_heap(length + 1);
    __vouch_copy(copy, text, length);
    __vouch_fill(copy + length, 0, 1);
    return copy;
}

char *posix_strdup(const char *text)
{
    return duplicate(text, string_length(text));
}

char *posix_strndup(const char *text, size_t limit)
{
    return duplicate(text, bounded_length(text, limit));
}
