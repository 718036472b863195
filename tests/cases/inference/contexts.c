// options: engine=inference
// A static function is judged in the contexts of all its callers.
#include <stdlib.h>

static int table[8];
extern void notify(void);

static int sum(const int *values, unsigned count)
{
    int mixed = 0;
    for (unsigned index = 0; index < count; index++)
        mixed ^= values[index]; // proved
    return mixed;
}

int sum_of_table(unsigned count)
{
    return sum(table, count > 8 ? 8 : count);
}

static int entry(unsigned index)
{
    return table[index]; // conditional
}

int wrapped(unsigned key)
{
    return entry(key % 8) ^ entry(key);
}

static int depth(int level, int index)
{
    return level ? depth(level / 2, index ^ 9) : table[index]; // unproved
}

int start(int level)
{
    return depth(level, 0);
}

int after_call(void)
{
    int *cell = calloc(1, sizeof *cell);
    if (!cell)
        return 0;
    notify();
    int value = *cell; // proved
    free(cell);        // proved
    return value;
}

int threaded(const unsigned char *code, unsigned steps)
{
    static void *const labels[] = {&&keep, &&turn};
    unsigned slot = 0;
keep:
    if (!steps--)
        return table[slot & 7]; // proved
    goto *labels[*code & 1];
turn:
    slot = (slot + 1) % 8;
    goto *labels[0];
}
