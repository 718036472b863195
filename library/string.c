/* string.h: blocks and lengths. */
#include "library/shared.h"

size_t string_length(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

size_t bounded_length(const char *text, size_t limit)
{
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

/* GCC itself copies a struct onto itself with memcpy, so equal pointers pass. */
void *iso_memcpy(void *target, const void *source, size_t size)
{
    __vouch_check_write(target, size);
    __vouch_check_read(source, size);
    if (target != source)
        CHECK_APART(target, size, source, size);
    __vouch_copy(target, source, size);
    return target;
}

void *iso_memmove(void *target, const void *source, size_t size)
{
    __vouch_check_write(target, size);
    __vouch_check_read(source, size);
    __vouch_copy(target, source, size);
    return target;
}

void *iso_memset(void *target, int byte, size_t size)
{
    __vouch_check_write(target, size);
    __vouch_fill(target, (unsigned char)byte, size);
    return target;
}
