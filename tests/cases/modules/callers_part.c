// Failures that come from what the caller passes, or has yet to set, are not the module's.
#include <assert.h>
#include <stddef.h>

struct writer {
    char *target;     // the caller sets it
    const char *name; // writer_set_name does
    int width, spare; // writer_init leaves `spare` alone
    int cells[4];
    int cursor;
};

void writer_init(struct writer *writer)
{
    writer->target = NULL;
    writer->name = NULL;
    writer->width = writer->cursor = 0;
}

void writer_set_name(struct writer *writer, const char *name)
{
    writer->name = name;
}

int writer_emit(struct writer *writer)
{
    return *writer->target; // conditional
}

int writer_initial(struct writer *writer)
{
    return *writer->name; // conditional
}

int writer_columns(struct writer *writer)
{
    return 80 / writer->width; // conditional
}

int writer_spare(struct writer *writer)
{
    return writer->cells[writer->spare - 1]; // conditional
}

void writer_skip(struct writer *writer, int count)
{
    writer->cursor += count;
}

int writer_cell(struct writer *writer)
{
    return writer->cells[writer->cursor]; // conditional
}

int writer_share(struct writer *writer, int parts)
{
    if (parts < 10)
        return writer->cursor / parts; // conditional
    return 0;
}

// A pool takes back only what it has handed out.
static char blocks[4][8];
static void *spare[4];
static int spare_count;

void pool_init(void)
{
    for (spare_count = 0; spare_count < 4; spare_count++)
        spare[spare_count] = blocks[spare_count];
}

void *pool_take(void)
{
    return spare_count ? spare[--spare_count] : NULL;
}

void pool_release(void *block)
{
    spare[spare_count++] = block; // conditional
}

// Other files can write this one.
int divisor;

int scaled(void)
{
    return spare_count / divisor; // conditional
}
