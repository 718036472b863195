// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

static unsigned scramble(unsigned rounds)
{
    return rounds ? (scramble(rounds - 1) * 5) ^ rounds : 1;
}

int main(void)
{
    unsigned rounds = __VERIFIER_nondet_int();
    if (rounds <= 6)
        assert(scramble(rounds) != 100); // proved
    return 0;
}
