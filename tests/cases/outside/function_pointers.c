// options: entry=main
#include <assert.h>
#include <stdlib.h>

extern int __VERIFIER_nondet_int(void);

static int twice(int number)
{
    return 2 * number; // proved
}

static int inverse(int number)
{
    return 100 / number; // violated
}

static int seven(void)
{
    return 7;
}

int main(void)
{
    static int (*const steps[])(int) = {twice, inverse, (int (*)(int))seven};
    void (*release)(void *) = free;
    release(malloc(1));        // proved
    assert(steps[0](4) == 8);  // proved
    assert(steps[2](4) == 7);  // proved
    return steps[__VERIFIER_nondet_int() & 1](0);
}
