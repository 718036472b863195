// options: engine=guess
// expect: true
// A summary that is not linear.
#include <assert.h>

unsigned __VERIFIER_nondet_uint(void);

static unsigned times(unsigned count, unsigned size)
{
    return count ? size + times(count - 1, size) : 0;
}

int main(void)
{
    unsigned count = __VERIFIER_nondet_uint(), size = __VERIFIER_nondet_uint();
    assert(times(count, size) == times(size, count));
}
