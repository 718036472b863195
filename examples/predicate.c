/* Whether `ticket` may be `revoked` depends on `is_issued`, and no interval or other convex shape
   says "anything but". Predicate abstraction finds the two facts that matter, and how they go
   together. */
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    unsigned ticket = __VERIFIER_nondet_int();
    unsigned revoked = __VERIFIER_nondet_int();
    int is_issued = 0;
    while (__VERIFIER_nondet_int()) {
        if (__VERIFIER_nondet_int()) {
            ticket++;
            is_issued = ticket != revoked;
        }
    }
    assert(!is_issued || ticket != revoked);
    return 0;
}
