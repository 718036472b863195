// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    unsigned level = __VERIFIER_nondet_int();
    if (level < 5)
        return 0;
    while (__VERIFIER_nondet_int())
        level += 3;
    assert(level >= 5); // violated
    return 0;
}
