// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int limit = __VERIFIER_nondet_int();
    if (limit < 0 || limit > 1000000)
        return 0;
    int steps = 0, total = 0;
    while (steps < limit) {
        steps++;
        total += 2;
    }
    assert(total == 2 * limit); // proved
    return 0;
}
