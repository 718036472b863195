// Failures that look like the function's own, but rest on a duty of its caller.
#include <assert.h>
#include <stddef.h>

extern void fatal(void);
static int table[4];

int after_callers_count(int count)
{
    int index = 0;
    for (int round = 0; round < count; round++)
        index++;
    return table[index]; // unproved
}

int after_no_case(int kind)
{
    int divisor = 0;
    switch (kind) {
    case 1:
        divisor = 1;
        break;
    case 2:
        divisor = 2;
    }
    return 10 / divisor; // unproved
}

int after_call_that_may_not_return(const int *value)
{
    if (value == NULL)
        fatal();
    return *value; // unproved
}

static int find(int key)
{
    if (key == 7)
        return 0;
    return -1;
}

int after_lookup(int key)
{
    return table[find(key)]; // unproved
}

void restates_duty(int mode)
{
    if (mode > 2)
        assert(0); // unproved
}

int after_own_write(int *flag)
{
    int divisor = 1;
    *flag = 1;
    if (*flag == 0)
        divisor = 0;
    return 10 / divisor;
}
