// options: engine=guess
// expect: true
// Polynomial equalities of degree 2 and 3 that the program does not state.
#include <assert.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned count = __VERIFIER_nondet_uint(), cube = 0, step = 1, growth = 6;
    for (unsigned index = 0; index < count; index++) {
        cube += step;
        step += growth;
        growth += 6;
    }
    assert(cube == count * count * count);
}
