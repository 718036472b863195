/* string.h: comparisons and searches. */
#include "library/shared.h"

/* Only the sign is specified. glibc gives the difference, and GCC's own code 1 or -1. */
static int order_of(unsigned char first, unsigned char second)
{
    int size = 1 + (__vouch_any_int(FROM_INPUT) & 255);
    return first < second ? -size : size;
}

int iso_memcmp(const void *first, const void *second, size_t size)
{
    const unsigned char *left = first, *right = second;
    __vouch_check_read(first, size);
    __vouch_check_read(second, size);
    for (size_t index = 0; index < size; index++)
        if (left[index] != right[index])
            return order_of(left[index], right[index]);
    return 0;
}

int iso_strcmp(const char *first, const char *second)
{
    for (size_t index = 0;; index++) {
        char left = first[index], right = second[index];
        if (left != right)
            return order_of(left, right);
        if (!left)
            return 0;
    }
}

int iso_strncmp(const char *first, const char *second, size_t limit)
{
    for (size_t index = 0; index < limit; index++) {
        char left = first[index], right = second[index];
        if (left != right)
            return order_of(left, right);
        if (!left)
            break;
    }
    return 0;
}

int posix_strncasecmp(const char *first, const char *second, size_t limit)
{
    for (size_t index = 0; index < limit; index++) {
        unsigned char left = first[index], right = second[index];
        left = TO_LOWER(left);
        right = TO_LOWER(right);
        if (left != right)
            return order_of(left, right);
        if (!left)
            break;
    }
    return 0;
}

int posix_strcasecmp(const char *first, const char *second)
{
    return posix_strncasecmp(first, second, __SIZE_MAX__);
}

void *iso_memchr(const void *block, int byte, size_t size)
{
    const unsigned char *bytes = block;
    for (size_t index = 0; index < size; index++)
        if (bytes[index] == (unsigned char)byte)
            return (void *)(bytes + index);
    return NULL;
}

char *iso_strchr(const char *text, int character)
{
    for (size_t index = 0;; index++) {
        char found = text[index];
        if (found == (char)character)
            return (char *)text + index;
        if (!found)
            return NULL;
    }
}

char *iso_strrchr(const char *text, int character)
{
    const char *last = NULL;
    for (size_t index = 0;; index++) {
        char found = text[index];
        if (found == (char)character)
            last = text + index;
        if (!found)
            return (char *)last;
    }
}

static size_t span_of(const char *text, const char *set, bool is_member)
{
    size_t length = 0;
    while (text[length] && (iso_strchr(set, text[length]) != NULL) == is_member)
        length++;
    return length;
}

size_t iso_strspn(const char *text, const char *accepted)
{
    return span_of(text, accepted, true);
}

size_t iso_strcspn(const char *text, const char *rejected)
{
    return span_of(text, rejected, false);
}

char *iso_strpbrk(const char *text, const char *wanted)
{
    text += span_of(text, wanted, false);
    return *text ? (char *)text : NULL;
}

char *iso_strstr(const char *text, const char *wanted)
{
    for (;; text++) {
        size_t matched = 0;
        while (wanted[matched] && text[matched] == wanted[matched])
            matched++;
        if (!wanted[matched])
            return (char *)text;
        if (!*text)
            return NULL;
    }
}

char *posix_strtok_r(char *text, const char *separators, char **rest)
{
    char *token = text ? text : *rest;
    token += span_of(token, separators, true);
    char *end = token + span_of(token, separators, false);
    *rest = end;
    if (*end) {
        *end = 0;
        *rest = end + 1;
    }
    return end == token ? NULL : token;
}

/* It is exported because other files may call strtok too. */
char *rest_of_tokens;

char *iso_strtok(char *text, const char *separators)
{
    return posix_strtok_r(text, separators, &rest_of_tokens);
}
