// options: engine=guess
// expect: true
// A summary relates a recursive function's result to its arguments.
#include <assert.h>

unsigned __VERIFIER_nondet_uint(void);

static unsigned weigh(unsigned count, unsigned tare)
{
    return count ? weigh(count - 1, tare + 1) + 2 : tare;
}

int main(void)
{
    unsigned count = __VERIFIER_nondet_uint(), tare = __VERIFIER_nondet_uint();
    assert(weigh(count, tare) == 3 * count + tare);
}
