// Failures that a caller's values lead to, with operands that the function made itself.
#include <stddef.h>
#include <stdlib.h>

extern void fatal(void);
static int table[4];

int on_one_side(int wants_last)
{
    int index = 0;
    if (wants_last)
        index = 4;
    return table[index]; // violated
}

int after_a_case(int kind)
{
    int divisor = 1;
    switch (kind) {
    case 1:
        break;
    case 2:
        divisor = 0;
    }
    return 10 / divisor; // violated
}

int tested_then_used(const int *value, unsigned *misses)
{
    if (value == NULL)
        ++*misses;
    return *value; // violated
}

unsigned tested_divisor(unsigned total, unsigned parts)
{
    if (!parts)
        total = 0;
    return total / parts; // violated
}

void freed_twice(int failed)
{
    char *name = malloc(8);
    if (failed)
        free(name);
    free(name); // violated
}

int lost_on_refusal(int refuses)
{
    char *name = malloc(8); // violated
    if (refuses)
        return -1;
    free(name);
    return 0;
}
