// options: engine=guess
// expect: true
// No sample takes the branch, so the solver has to correct the guess.
#include <assert.h>

int __VERIFIER_nondet_int(void);
unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned common = 0, rare = 0, total = 0;
    while (__VERIFIER_nondet_int()) {
        if (__VERIFIER_nondet_uint() * 3 == 123456789)
            rare += 2;
        else
            common++;
        total += 2;
    }
    for (; common; common--)
        total -= 2;
    assert(total == rare);
}
