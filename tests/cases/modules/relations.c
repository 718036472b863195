// Invariants that relate one static to another.
#include <assert.h>
#include <stddef.h>

// Two stacks grow towards each other.
static int cells[64];
static int low, high = 64;

void push_low(int value)
{
    if (low != high)
        cells[low++] = value; // proved
}

void push_high(int value)
{
    if (low != high)
        cells[--high] = value; // proved
}

static size_t used;

int reserve(size_t size)
{
    if (size > 1024 - used)
        return 0;
    used += size;
    assert(used <= 1024); // proved
    return 1;
}
