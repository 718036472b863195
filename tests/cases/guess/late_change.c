// options: engine=guess
// expect: unknown
// What every sample satisfies is still not proved when it is false.
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    unsigned left = 0, right = 0;
    while (__VERIFIER_nondet_int()) {
        left++;
        right += left == 4000000000u ? 2 : 1;
    }
    assert(left == right);
}
