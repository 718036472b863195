// options: engine=kind property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

static unsigned hidden;

static void bump(int depth)
{
    if (depth > 0)
        bump(depth - 1);
    else
        hidden++;
}

int main(void)
{
    do {
        bump(ANY & 1);
        assert(hidden != 1000); // unproved
    } while (ANY);
    return 0;
}
