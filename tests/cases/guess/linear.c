// options: engine=guess
// expect: true
// Linear equalities hold in machine arithmetic, even when the variables wrap.
#include <assert.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned stock = __VERIFIER_nondet_uint(), left = stock, sold = 0, income = 0;
    while (left > 0) {
        left--;
        sold++;
        income += 7;
    }
    while (sold > 0) {
        sold--;
        income -= 2;
    }
    assert(income == 5 * stock);
}
