/* The heap. */
#include "library/shared.h"

/* A larger request always fails. */
#define RETURN_NULL_ON_FAILURE(size)                                                               \
    do {                                                                                           \
        if (__vouch_allocation_fails()) {                                                          \
            error_number = ERROR_NO_MEMORY;                                                        \
            return NULL;                                                                           \
        }                                                                                          \
        if (!__vouch_memory_is_unbounded())                                                        \
            __vouch_assume((size) <= __PTRDIFF_MAX__);                                             \
    } while (0)

int error_number;

int *iso___errno_location(void)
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

/* With a size of 0, glibc frees the block and returns null. */
void *iso_realloc(void *block, size_t size)
{
    __vouch_check_free(block);
    if (block && !size) {
        __vouch_release(block);
        return NULL;
    }
    RETURN_NULL_ON_FAILURE(size);
    void *moved = __vouch_heap(size);
    if (block) {
        size_t old_size = __vouch_remaining(block);
        __vouch_copy(moved, block, old_size < size ? old_size : size);
        __vouch_release(block);
    }
    return moved;
}
