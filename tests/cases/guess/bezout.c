// options: engine=guess
// expect: true
// The extended Euclidean algorithm keeps two bilinear equalities.
#include <assert.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned x = __VERIFIER_nondet_uint(), y = __VERIFIER_nondet_uint();
    unsigned a = x, b = y, p = 1, q = 0, r = 0, s = 1;
    if (!x || !y)
        return 0;
    while (a != b) {
        if (a > b) {
            a -= b;
            p -= q;
            r -= s;
        } else {
            b -= a;
            q -= p;
            s -= r;
        }
    }
    assert(a == p * x + r * y);
}
