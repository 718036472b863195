// Products, quotients, remainders and shifts of two unknowns are exact.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
    if (a < 2 || a > 12 || b < 2 || b > 12)
        return 0;
    assert(a * b != 13);            // proved
    assert(a * a != 50);            // proved
    assert(a / b * b + a % b == a); // proved
    assert((a << b) != 6);          // proved
    assert(a * b != 77);            // violated
    return 0;
}
