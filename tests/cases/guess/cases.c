// options: engine=guess
// expect: true
// The equality holds only when the first loop has run.
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int wanted = __VERIFIER_nondet_int(), pushed = 0, depth = 0;
    for (; pushed < wanted; pushed++)
        depth += 2;
    for (int popped = 0; popped < wanted; popped++) {
        assert(depth >= 2);
        depth -= 2;
    }
}
