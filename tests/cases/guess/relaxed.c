// options: engine=guess
// expect: true
// An equality of three variables becomes an inequality when a count may be negative.
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int early = __VERIFIER_nondet_int(), late = __VERIFIER_nondet_int(), stock = 0;
    for (int index = 0; index < early; index++)
        stock++;
    for (int index = 0; index < late; index++)
        stock++;
    for (int sold = 0; sold < early + late; sold++) {
        assert(stock > 0);
        stock--;
    }
}
