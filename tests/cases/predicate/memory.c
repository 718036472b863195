// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

int table[1000];

int main(void)
{
    unsigned kept = __VERIFIER_nondet_int();
    if (kept >= 1000)
        return 0;
    table[kept] = 7;
    while (__VERIFIER_nondet_int()) {
        unsigned slot = __VERIFIER_nondet_int();
        if (slot < 1000 && slot != kept)
            table[slot] = __VERIFIER_nondet_int();
    }
    assert(table[kept] == 7); // proved
    assert(table[3] != 8); // violated
    return 0;
}
