// options: engine=guess
// expect: true
// A congruence, here of a signed variable on both sides of zero.
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int floor = 1;
    while (__VERIFIER_nondet_int())
        floor += __VERIFIER_nondet_int() ? 6 : -9;
    assert(floor != 300000);
}
