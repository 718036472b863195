/* Its checks are dealt to different shares, and one proof leans on a check of another. */
#include <assert.h>

int at(int index);
int __VERIFIER_nondet_int(void);

int main(void)
{
    int steps = 0, first = __VERIFIER_nondet_int(), second = __VERIFIER_nondet_int();
    while (steps < 100)
        steps += 2;
    assert(steps == 100);
    if (first >= 0 && first <= 4)
        at(first);
    assert(second != 7);
    assert((steps != 100) | (second != 7));
    assert((second != 7) | (steps != 100));
}
