// options: svcomp property=unreach-call
// expect: true
// Under svcomp allocation succeeds, and an unknown function only returns a value.
#include <stdlib.h>

extern void __VERIFIER_assume(int);
extern int unknown(int *);

void reach_error(void)
{
}

int main(void)
{
    int cell = 1, number = unknown(&cell);
    __VERIFIER_assume(number > 0);
    if (cell != 1 || number == 0 || !malloc(4))
        reach_error();
}
