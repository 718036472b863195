// A stream may write the program's memory, or run its functions, long after it was opened.
#define _GNU_SOURCE
#include <assert.h>
#include <stdio.h>

static int writes;

static ssize_t count_write(void *cookie, const char *bytes, size_t size)
{
    writes++;
    return size;
}

void flush_to_cookie(void)
{
    FILE *stream = fopencookie(0, "w", (cookie_io_functions_t){.write = count_write});
    writes = 0;
    fputc('a', stream);
    fflush(stream);
    assert(writes == 0); // unproved
}

void print_to_memory(void)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    size = 0;
    fprintf(stream, "%d", 1);
    fclose(stream);
    assert(size == 0); // unproved
}
