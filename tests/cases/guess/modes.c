// options: engine=guess
// expect: true
// Each state of a machine has its own equality.
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    unsigned state = 0, sent = 0, received = 0;
    while (__VERIFIER_nondet_int()) {
        if (state < 3)
            sent += state + 1;
        else
            received += 3;
        state = (state + 1) % 5;
    }
    assert(sent - received <= 6);
}
