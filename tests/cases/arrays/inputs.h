#include <assert.h>
#include <stdlib.h>

enum { SIZE = 50000 };

int __VERIFIER_nondet_int(void);

static inline void fill(int *items, int count)
{
    for (int index = 0; index < count; index++)
        items[index] = __VERIFIER_nondet_int();
}

static inline int any_size(void)
{
    int size = __VERIFIER_nondet_int();
    if (size < 1 || size > 100000000)
        abort();
    return size;
}

/* Never freed: these cases do not look for leaks. */
static inline char *any_buffer(int size)
{
    char *buffer = malloc(size);
    if (!buffer)
        abort();
    for (int index = 0; index < size; index++)
        buffer[index] = (char)__VERIFIER_nondet_int();
    return buffer;
}

static inline char *any_string(int size)
{
    char *text = any_buffer(size);
    text[size - 1] = 0;
    return text;
}
