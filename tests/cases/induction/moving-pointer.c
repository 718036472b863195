// options: engine=kind property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

int main(void)
{
    int first = 0, second = 0;
    int *pointer = &first;
    for (unsigned round = 0; ANY; round++) {
        if (round == 1000)
            pointer = &second;
        *pointer = 1;
        assert(second == 0); // unproved
    }
    return 0;
}
