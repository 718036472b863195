// options: effort=deep
// Products, quotients, remainders and shifts of two unknowns are exact.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int a = (__VERIFIER_nondet_int() & 7) + 4, b = (__VERIFIER_nondet_int() & 7) + 4;
    assert(a * b != 13);            // proved
    assert(a * a != 50);            // proved
    assert(a / b + a % b < 11);     // proved
    assert((a << b) != 6);          // proved
    assert(a * b != 77);            // violated
    return 0;
}
