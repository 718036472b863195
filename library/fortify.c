/* The variants that _FORTIFY_SOURCE calls. Where one would abort, the plain model's check fails or
   the run goes on, so the size that the compiler worked out is not needed. */
#include "library/shared.h"

void *iso___memcpy_chk(void *target, const void *source, size_t size, IGNORED size_t room)
{
    return iso_memcpy(target, source, size);
}

void *iso___memmove_chk(void *target, const void *source, size_t size, IGNORED size_t room)
{
    return iso_memmove(target, source, size);
}

void *iso___memset_chk(void *target, int byte, size_t size, IGNORED size_t room)
{
    return iso_memset(target, byte, size);
}

char *iso___strcpy_chk(char *target, const char *source, IGNORED size_t room)
{
    return iso_strcpy(target, source);
}

char *iso___strncpy_chk(char *target, const char *source, size_t size, IGNORED size_t room)
{
    return iso_strncpy(target, source, size);
}

char *iso___strcat_chk(char *target, const char *source, IGNORED size_t room)
{
    return iso_strcat(target, source);
}

char *iso___strncat_chk(char *target, const char *source, size_t limit, IGNORED size_t room)
{
    return iso_strncat(target, source, limit);
}

int print_to_fortified_string(char *target, IGNORED int level, IGNORED size_t room, size_t least,
                              size_t most)
{
    return print_to_string(target, least, most);
}

int print_to_fortified_buffer(char *target, size_t size, IGNORED int level, IGNORED size_t room,
                              size_t least, size_t most)
{
    return print_to_buffer(target, size, least, most);
}
