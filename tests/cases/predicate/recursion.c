// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

static unsigned move(unsigned from, unsigned to)
{
    return from ? move(from - 1, to + 1) : to;
}

static int ninety_one(int value)
{
    return value > 100 ? value - 10 : ninety_one(ninety_one(value + 11));
}

int main(void)
{
    unsigned from = __VERIFIER_nondet_int(), to = __VERIFIER_nondet_int();
    if (__VERIFIER_nondet_int())
        assert(move(from, to) == from + to); // proved
    else
        assert(ninety_one(__VERIFIER_nondet_int()) >= 91); // proved
    return 0;
}
