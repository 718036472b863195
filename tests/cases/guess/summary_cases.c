// options: engine=guess
// expect: true
// McCarthy's function needs a summary with two cases.
#include <assert.h>

int __VERIFIER_nondet_int(void);

static int settle(int value)
{
    return value > 100 ? value - 10 : settle(settle(value + 11));
}

int main(void)
{
    int value = __VERIFIER_nondet_int();
    assert(settle(value) == (value > 100 ? value - 10 : 91));
}
