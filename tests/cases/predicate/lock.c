// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int locked = 0;
    unsigned seen, version = __VERIFIER_nondet_int();
    do {
        assert(!locked); // proved
        locked = 1;
        seen = version;
        if (__VERIFIER_nondet_int()) {
            locked = 0;
            version++;
        }
    } while (seen != version);
    assert(locked); // proved
    return 0;
}
