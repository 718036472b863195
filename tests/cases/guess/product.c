// options: engine=guess
// expect: true
// A product of two variables, across nested loops.
#include <assert.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned rows = __VERIFIER_nondet_uint(), columns = __VERIFIER_nondet_uint(), cells = 0;
    for (unsigned row = 0; row < rows; row++)
        for (unsigned column = 0; column < columns; column++)
            cells++;
    assert(cells == rows * columns);
}
