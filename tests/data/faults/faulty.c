#include <assert.h>

static int table[8];

int lookup(unsigned index)
{
    return index <= 8 ? table[index] : 0;
}

/*@ requires 0 <= count <= 100;
    ensures \result > count; */
int twice(int count)
{
    return count + count;
}

void drain(unsigned level)
{
    while (level > 8)
        level -= 8;
    assert(level != 8);
}
