// options: engine=guess
// expect: true
// Each value of a flag has its own equality.
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int doubled = __VERIFIER_nondet_int();
    unsigned steps = 0, distance = 0;
    while (__VERIFIER_nondet_int()) {
        steps++;
        distance += doubled ? 2 : 1;
    }
    while (steps) {
        steps--;
        distance -= doubled ? 2 : 1;
    }
    assert(distance == 0);
}
