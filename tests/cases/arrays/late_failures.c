// options: engine=arrays property=assert effort=deep
#include "inputs.h"

void needle(void)
{
    int items[SIZE], copy[SIZE];
    fill(items, SIZE);
    for (int i = 0; i < SIZE; i++)
        copy[i] = items[i] + i;
    for (int i = 0; i < SIZE; i++)
        assert(i != 31337 || copy[i] != 271828); // violated
}

void flagged(void)
{
    int items[SIZE], is_clean = 1;
    fill(items, SIZE);
    for (int i = 40000; i < SIZE; i++)
        if (items[i] == -77)
            is_clean = 0;
    assert(is_clean); // violated
}

void only_when_long(void)
{
    int count = any_size();
    int items[count];
    for (int i = 0; i < count; i++)
        items[i] = i < 70000;
    for (int i = 0; i < count; i++)
        assert(items[i]); // violated
}
