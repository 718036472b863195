// The one run of a program without inputs does not stand for the other order of its operands.
#include <assert.h>

static int take(int *cell)
{
    int value = *cell;
    *cell = 0;
    return value;
}

int main(void)
{
    int cells[2] = {5, 7}, *alias = cells + 1;
    int difference = take(&cells[1]) - (take(&cells[0]) + take(alias));
    assert(difference == 2); // unproved
}
