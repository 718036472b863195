/* string.h: lengths and copies. */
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

void *posix_mempcpy(void *target, const void *source, size_t size)
{
    return (char *)iso_memcpy(target, source, size) + size;
}

void posix_bzero(void *target, size_t size)
{
    iso_memset(target, 0, size);
}

void posix_explicit_bzero(void *target, size_t size)
{
    iso_memset(target, 0, size);
}

size_t iso_strlen(const char *text)
{
    return string_length(text);
}

size_t posix_strnlen(const char *text, size_t limit)
{
    return bounded_length(text, limit);
}

/* Copies `length` characters, which are known to be readable, and zeros up to `size`. */
static void copy_and_pad(char *target, size_t size, const char *source, size_t length)
{
    __vouch_check_write(target, size);
    CHECK_APART(target, size, source, length + (length < size));
    __vouch_copy(target, source, length);
    __vouch_fill(target + length, 0, size - length);
}

char *iso_strcpy(char *target, const char *source)
{
    size_t length = string_length(source);
    copy_and_pad(target, length + 1, source, length);
    return target;
}

char *posix_stpcpy(char *target, const char *source)
{
    size_t length = string_length(source);
    copy_and_pad(target, length + 1, source, length);
    return target + length;
}

char *iso_strncpy(char *target, const char *source, size_t size)
{
    copy_and_pad(target, size, source, bounded_length(source, size));
    return target;
}

char *iso_strcat(char *target, const char *source)
{
    size_t length = string_length(source);
    copy_and_pad(target + string_length(target), length + 1, source, length);
    return target;
}

char *iso_strncat(char *target, const char *source, size_t limit)
{
    size_t length = bounded_length(source, limit);
    char *end = target + string_length(target);
    __vouch_check_write(end, length + 1);
    CHECK_APART(end, length + 1, source, length);
    __vouch_copy(end, source, length);
    __vouch_fill(end + length, 0, 1);
    return target;
}

char *iso_strerror(IGNORED int number)
{
    char *text = __vouch_any_pointer(FROM_OUTSIDE);
    __vouch_assume(text);
    return text;
}
