// options: engine=arrays property=uninitialised effort=deep
#include "inputs.h"

int filled(int count)
{
    int items[SIZE], all = 0;
    if (count > SIZE)
        return 0;
    for (int i = 0; i < count; i++)
        items[i] = i;
    for (int i = 0; i < count; i++)
        all ^= items[i]; // proved
    return all;
}

int from_the_previous(void)
{
    unsigned items[SIZE];
    items[0] = items[1] = 1;
    for (int i = 2; i < SIZE; i++)
        items[i] = items[i - 1] + items[i - 2]; // proved
    return items[SIZE - 1];                     // proved
}

int stacked(void)
{
    int stack[SIZE], depth = 0, all = 0;
    while (__VERIFIER_nondet_int()) {
        if (__VERIFIER_nondet_int() && depth < SIZE)
            stack[depth++] = 1;
        else if (depth > 0)
            all ^= stack[--depth]; // proved
    }
    return all;
}

int terminated(int length)
{
    char text[SIZE];
    if (length < 0 || length >= SIZE)
        return 0;
    for (int i = 0; i < length; i++)
        text[i] = 'a';
    text[length] = 0;
    int count = 0;
    while (text[count]) // proved
        count++;
    return count;
}

int one_short(void)
{
    int items[SIZE], all = 0;
    for (int i = 0; i < SIZE - 1; i++)
        items[i] = i;
    for (int i = 0; i < SIZE; i++)
        all ^= items[i]; // unproved
    return all;
}
